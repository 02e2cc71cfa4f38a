// Synthetic folders of runs.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { assistant, type Fields, result, text, use, user } from './claude-records';
import { jsonLines, scratchFolder } from './traces';

export function folderOf(files: Record<string, string | object>): string {
  const folder = scratchFolder();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), typeof content === 'string' ? content : JSON.stringify(content, null, 2));
  }
  return folder;
}

export interface Turn {
  /** Its ids are made from this. */
  name: string;
  /** Seconds into the day. */
  at: number;
  prompt?: string;
  tool?: [name: string, input: Fields];
  error?: string;
  model?: string;
}

/** A Claude Code session. Each turn has two rounds of 1,000 tokens in and 100 out, and one call. */
export function sessionOf(...turns: Turn[]): string {
  const records = turns.flatMap(({ name, at, prompt = `Do ${name}.`, tool, error, model = 'claude-sonnet-4-5' }) => {
    const id = (kind: string): string => `${kind}_${name.padEnd(20, '0')}`;
    const message = { model, usage: { input_tokens: 1000, output_tokens: 100 } };
    return [
      user(prompt),
      assistant(id('msg1'), use(id('toolu'), tool?.[0], tool?.[1]), message),
      result(id('toolu'), {}, error === undefined ? {} : { content: error, is_error: true }),
      assistant(id('msg2'), text(`Did ${name}.`), message),
    ].map((record, step) => ({
      ...record,
      uuid: `${name}-${step}`,
      timestamp: new Date(Date.UTC(2026, 0, 5) + (at + step) * 1000 + 123).toISOString(),
    }));
  });
  return jsonLines(
    records.map((record, index) => ({
      parentUuid: records[index - 1]?.uuid ?? null,
      sessionId: 's',
      cwd: '/srv/shop',
      ...record,
    })),
  );
}

export interface Trial {
  /** How long each round took. Each makes one call, and their ids are call_1, call_2 and so on. */
  rounds: number[];
  status?: string;
  costUsd?: number;
  model?: string;
  output?: string;
}

/** A claux transcript with scripted ids and no calendar. */
export function trialOf({ rounds, status = 'completed', costUsd, model = 'synthetic', output = 'ok' }: Trial): object {
  const steps = rounds.map((ms, index) => ({
    ms,
    id: `call_${index + 1}`,
    start: rounds.slice(0, index).reduce((sum, each) => sum + each + 10, 0),
  }));
  return {
    schema_version: 2,
    model,
    outcome: { status },
    usage: { cost_usd: costUsd },
    messages: [
      { role: 'user', content: 'Go.' },
      ...steps.flatMap(({ id }) => [
        { role: 'assistant', content: [use(id)] },
        { role: 'user', content: [{ type: 'tool_result', tool_use_id: id, content: output }] },
      ]),
    ],
    tool_trace: steps.map(({ id, start, ms }) => ({
      ...use(id),
      output,
      is_error: false,
      started_after_ms: start + ms,
      duration_ms: 10,
    })),
    timing: {
      total_duration_ms: rounds.reduce((sum, each) => sum + each + 10, 0),
      model_rounds: steps.map(({ ms, start }, index) => ({
        index: index + 1,
        started_after_ms: start,
        duration_ms: ms,
        status: 'completed',
      })),
    },
  };
}
