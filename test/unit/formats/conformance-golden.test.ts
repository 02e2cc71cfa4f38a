import { describe, expect, it } from 'vitest';
import { glance } from '../../../src/core/session/recognise';
import { jsonLines, read, readSample, sampleText } from '../../support/traces';

const HEALTHY = 'formats/conformance-golden.jsonl';
const FAILED = 'formats/conformance/overloaded.golden.jsonl';
const STARTED = { event: 'turn_started', turn_id: 't', route: { model: 'm' } };
const USAGE = { event: 'turn_usage', usage: { input_tokens: 57, prompt_cache_hit_tokens: 32 } };
const CALL = { event: 'tool_call_started', tool_call_id: 'a', tool_name: 'Bash', input: {} };

describe('a conformance golden', () => {
  it('has a round for each request, and no time', () => {
    const { summary, events, findings } = readSample(HEALTHY);
    expect(summary).toMatchObject({ format: 'conformance-golden', status: 'completed', rounds: 3, durationMs: null });
    expect(summary.usage).toMatchObject({ inputTokens: 380, outputTokens: 50 });
    expect(events.filter(({ kind }) => ['user', 'reasoning', 'text'].includes(kind)).map(({ text }) => text)).toEqual([
      'Make a shopping list from stock.txt.',
      'I need the stock before I can tell what is missing.',
      'Only yeast has run out.',
    ]);
    expect(findings).toEqual([]);
  });

  it('reports a failure once, and does not take a started call for one that ran', () => {
    const { summary, events, problems } = readSample(FAILED);
    expect(summary).toMatchObject({ status: 'failed', rounds: 1, failedCalls: 0 });
    expect(events.find(({ kind }) => kind === 'call')?.status).toBe('not-run');
    expect(problems).toEqual(['provider-error']);
  });

  it.each<[object, string]>([
    [{ outcome: 'ok', success: true, content: 'x' }, 'ok'],
    [{ outcome: 'ok', success: false, content: 'x' }, 'error'],
    [{ outcome: 'err', error: { kind: 'timeout', message: 'x' } }, 'error'],
    [{ outcome: 'err', error: { kind: 'permission_denied', message: 'x' } }, 'denied'],
  ])('reads the result %j as %s', (result, status) => {
    const { events } = read(jsonLines([STARTED, USAGE, CALL, { ...CALL, event: 'tool_call_complete', result }]));
    expect(events.at(-1)).toMatchObject({ status, text: 'x' });
  });

  it('shows a prompt once however often the session repeats it, and counts no snapshot as a request', () => {
    const session = { event: 'session_updated', messages: [{ role: 'user', content: 'Go' }] };
    const snapshot = { event: 'tool_request_snapshot', snapshot: {} };
    const { events, summary, findings } = read(
      jsonLines([STARTED, session, snapshot, USAGE, session, snapshot, { event: 'novel' }]),
    );
    expect(events.filter(({ kind }) => kind === 'user')).toHaveLength(1);
    expect(summary).toMatchObject({ rounds: 1, status: 'running', usage: { inputTokens: 57, cacheReadTokens: 32 } });
    expect(findings).toEqual([]);
  });

  it('finds a total below its parts, and a call left without a result', () => {
    expect(read(sampleText(HEALTHY).replace('380', '38')).problems).toEqual(['usage-mismatch']);
    expect(read(sampleText(HEALTHY).replace(/.*tool_call_complete.*\n/, '')).problems).toEqual(['unanswered-call']);
  });

  it("counts what a turn spent on compaction, which only the turn's total holds", () => {
    const end = { event: 'turn_complete', status: 'completed', usage: { input_tokens: 90 } };
    const { summary, events, findings } = read(jsonLines([STARTED, USAGE, { event: 'compaction_completed' }, end]));
    expect([summary.usage.inputTokens, findings]).toEqual([90, []]);
    expect(events.map(({ label }) => label)).toContain('Context compacted');
  });

  it("leaves a game's log alone", () => {
    const bytes = Buffer.from(
      jsonLines([
        { event: 'turn_started', turn_id: 1 },
        { event: 'turn_complete', status: 'won' },
      ]),
    );
    expect(glance({ path: 'game.jsonl', bytes })).toBeNull();
  });
});
