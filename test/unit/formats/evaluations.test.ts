import { strToU8, Zip, ZipPassThrough, zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { readBody } from '../../../src/core/model/body';
import { read, type Reading, readSample, sampleText } from '../../support/traces';

type Json = Record<string, unknown>;

const callsOf = ({ trace }: Reading): unknown[] =>
  trace.calls.map(({ name, status, durationMs }) => [name, status, durationMs]);
const scoresOf = ({ trace }: Reading): unknown[] => [...trace.runs.values()].map(({ id, score }) => [id, score]);
const usageOf = ({ summary }: Reading): unknown => summary.usage;

describe('Inspect', () => {
  const { samples, ...header } = JSON.parse(sampleText('formats/inspect.json')) as { samples: [Json, Json] };
  const [first, second] = samples;
  const withSample = (changes: Json): Reading => read({ ...header, samples: [{ ...first, ...changes }] });
  const bytesOf = (value: unknown): Uint8Array => strToU8(JSON.stringify(value, null, 2));
  const members = {
    '_journal/start.json': bytesOf(header),
    'samples/2_epoch_1.json': bytesOf(second),
    'samples/1_epoch_1.json': bytesOf(first),
  };

  test('a sample is a run, and a wrong answer is its score', () => {
    const reading = readSample('formats/inspect.json');
    expect(scoresOf(reading)).toEqual([
      ['1_epoch_1', 1],
      ['2_epoch_1', 0],
    ]);
    expect(reading.trace.runs.get('2_epoch_1')?.metadata).toContainEqual({ label: 'coast', value: 'west' });
    expect(callsOf(reading)).toEqual([
      ['tide', 'ok', 250],
      ['tide', 'ok', 250],
    ]);
    expect(usageOf(reading)).toMatchObject({ inputTokens: 200, outputTokens: 40 });
  });

  test('a grader is a round of its own, and its tokens count once', () => {
    const usage = { input_tokens: 7, output_tokens: 3 };
    const grader = { event: 'model', output: { choices: [{ message: { content: 'GRADE: C' } }], usage } };
    const reading = withSample({
      events: [...(first.events as Json[]), { event: 'span_begin', type: 'scorer' }, grader],
      model_usage: { ...(first.model_usage as Json), 'demo/judge': usage },
    });
    expect(reading.trace.rounds.map(({ label }) => label)).toEqual(['Round', 'Round', 'Grader']);
    expect(usageOf(reading)).toMatchObject({ inputTokens: 107, outputTokens: 23 });
  });

  test('attachments are filled in', () => {
    const call = { id: 'c', function: 'write', arguments: { text: 'attachment://a1' } };
    const { trace } = withSample({
      messages: [{ role: 'assistant', content: 'attachment://a1', tool_calls: [call] }],
      events: [],
      attachments: { a1: 'a "long" text' },
    });
    expect(readBody(trace.calls[0]!.input)).toEqual({ text: 'a "long" text' });
    expect(trace.events.flatMap((event) => (event.kind === 'text' ? [readBody(event.body)] : []))).toEqual([
      'a "long" text',
    ]);
  });

  test.each([
    [120, 'included'],
    [150, 'separate'],
  ])('with a total of %i, the cache is %s', (total, accounting) => {
    const usage = { input_tokens: 100, output_tokens: 20, input_tokens_cache_read: 30, total_tokens: total };
    expect(withSample({ model_usage: { model: usage } }).trace.traits.cacheAccounting).toBe(accounting);
  });

  test("a sample's error fails the run, and a limit interrupts it", () => {
    expect(withSample({ error: { message: 'sandbox died' } }).summary.status).toBe('failed');
    expect(withSample({ limit: { type: 'token', limit: 50 } })).toMatchObject({
      summary: { status: 'interrupted' },
      problems: [],
    });
  });

  test('an archive reads like the JSON, without its summaries', () => {
    const reading = read(Buffer.from(zipSync({ ...members, 'summaries.json': bytesOf([{ id: 1 }]) })));
    expect(reading.summary).toEqual(readSample('formats/inspect.json').summary);
    expect(reading.problems).toEqual([]);
  });

  test('members may be Zstandard, in several frames', () => {
    // A frame of one raw block.
    const frame = (part: Uint8Array): Buffer => {
      const head = Buffer.from('28b52ffd0058000000', 'hex');
      head.writeUIntLE((part.length << 3) | 1, 6, 3);
      return Buffer.concat([head, part]);
    };
    const pieces: Uint8Array[] = [];
    const zip = new Zip((_, piece) => pieces.push(piece));
    for (const [name, bytes] of Object.entries(members)) {
      const member = Object.assign(new ZipPassThrough(name), { compression: 93 });
      zip.add(member);
      member.push(Buffer.concat([frame(bytes.subarray(0, 50)), frame(bytes.subarray(50))]), true);
    }
    zip.end();
    expect(scoresOf(read(Buffer.concat(pieces)))).toEqual([
      ['1_epoch_1', 1],
      ['2_epoch_1', 0],
    ]);
  });

  test('an archive that is cut off shows its whole samples, and says so', () => {
    const archive = Buffer.from(zipSync(members));
    const reading = read(archive.subarray(0, archive.indexOf('samples/1_epoch_1.json') + 100));
    expect([scoresOf(reading), reading.problems]).toEqual([[['2_epoch_1', 0]], ['truncated-file']]);
  });

  test('a member that is packed by an unknown method is named, not left out', () => {
    const archive = Buffer.from(zipSync(members));
    const METHOD_BEFORE_NAME = 22;
    archive.writeUInt16LE(12, archive.indexOf('samples/1_epoch_1.json') - METHOD_BEFORE_NAME);
    expect(() => read(archive)).toThrow('"samples/1_epoch_1.json" in this ZIP archive is packed by method 12');
  });

  test('another archive is refused', () => {
    expect(() => read(Buffer.from(zipSync({ 'notes.json': bytesOf({}) })))).toThrow('holds no log of Inspect');
  });
});

describe('SWE-agent', () => {
  test('steps count once, whatever the history repeats', () => {
    const reading = readSample('formats/swe-agent.traj');
    expect(callsOf(reading)).toEqual([
      ['grep', 'ok', 120],
      ['sed', 'ok', 50],
      ['submit', 'ok', 300],
    ]);
    expect(reading.summary).toMatchObject({ status: 'completed', usage: { inputTokens: 900, outputTokens: 45 } });
  });

  test.each([
    ['submitted (exit_cost)', 'interrupted'],
    ['exit_api', 'failed'],
  ])('%s is %s', (exit, status) => {
    expect(read(sampleText('formats/swe-agent.traj').replace('"submitted"', `"${exit}"`)).summary.status).toBe(status);
  });

  test("mini's exit message answers the submitting call", () => {
    expect(callsOf(readSample('formats/swe-agent.mini.json'))).toEqual([
      ['bash', 'ok', 500],
      ['bash', 'ok', null],
    ]);
  });

  test('a command that timed out has failed', () => {
    const reading = read([
      { role: 'assistant', content: '```mswea_bash_command\nsleep 99\n```' },
      { role: 'user', content: 'The last command <command>sleep 99</command> timed out.' },
    ]);
    expect(callsOf(reading)).toEqual([['bash', 'error', null]]);
  });

  test('one fenced command is a call, and two are none', () => {
    const fence = (command: string): string => `\`\`\`bash\n${command}\n\`\`\``;
    const reading = read([
      { role: 'assistant', content: `${fence('ls')}\n${fence('pwd')}` },
      { role: 'user', content: 'Give one command.' },
      { role: 'assistant', content: `Then this.\n${fence('cat gone')}` },
      { role: 'user', content: '<returncode>1</returncode>\n<output>no such file</output>' },
    ]);
    expect(callsOf(reading)).toEqual([['bash', 'error', null]]);
    expect(readBody(reading.trace.calls[0]!.input)).toEqual({ command: 'cat gone' });
  });
});

describe('OpenHands', () => {
  const history = JSON.parse(sampleText('formats/openhands.json')) as Json[];

  test('a response counts once, and finish needs no result', () => {
    const reading = readSample('formats/openhands.json');
    expect(callsOf(reading)).toEqual([
      ['execute_bash', 'error', 3000],
      ['finish', 'unknown', null],
    ]);
    expect(usageOf(reading)).toMatchObject({ inputTokens: 900, outputTokens: 40 });
  });

  test("each instance is a run, with the spend that its events don't tell", () => {
    const metrics = { accumulated_cost: 0, accumulated_token_usage: { prompt_tokens: 1000, completion_tokens: 50 } };
    const lines = [true, false].map((resolved, index) =>
      JSON.stringify({ instance_id: `task-${index}`, history, metrics, report: { resolved } }),
    );
    const reading = read(lines.join('\n'));
    expect([scoresOf(reading), reading.problems]).toEqual([
      [
        ['task-0', 1],
        ['task-1', 0],
      ],
      [],
    ]);
    expect(usageOf(reading)).toMatchObject({ inputTokens: 2000, outputTokens: 100, costUsd: null });
  });

  test('an interruption explains an open call, and the calls of another agent make the reading partial', () => {
    const opening = sampleText('formats/openhands.sdk.jsonl').split('\n').slice(0, 3).join('\n');
    const endingWith = (kind: string): Reading => read(`${opening}\n{"kind":"${kind}"}\n`);
    expect(endingWith('InterruptEvent')).toMatchObject({ summary: { status: 'interrupted' }, problems: [] });
    expect(endingWith('ACPToolCallEvent').summary.reading).toBe('partial');
  });

  test("of the SDK's running totals, the last counts", () => {
    expect(usageOf(readSample('formats/openhands.sdk.jsonl'))).toMatchObject({ inputTokens: 1100, outputTokens: 28 });
  });
});

describe('tau-bench', () => {
  test('the expected actions are no calls, and an error is told by its text', () => {
    const reading = readSample('formats/tau-bench.json');
    expect(callsOf(reading)).toEqual([
      ['track', 'ok', null],
      ['track', 'error', null],
    ]);
    expect(scoresOf(reading)).toEqual([
      ['0_trial_0', 1],
      ['1_trial_0', 0],
    ]);
  });

  test('an action written as text is a call, unless it is a response', () => {
    const act = (name: string): Json => ({
      role: 'assistant',
      content: `Action:\n{"name": "${name}", "arguments": {}}`,
    });
    const traj = [act('track'), { role: 'user', content: 'API output: Error: unknown' }, act('respond')];
    expect(callsOf(read([{ task_id: 3, reward: 0, traj }]))).toEqual([['track', 'error', null]]);
  });

  test("tau2's simulated user has calls and usage that are not the agent's", () => {
    const usage = { prompt_tokens: 10, completion_tokens: 4 };
    const messages = [
      { role: 'user', usage, cost: 9, tool_calls: [{ id: 'u', name: 'reboot', arguments: {}, requestor: 'user' }] },
      { role: 'tool', id: 'u', content: 'done', requestor: 'user' },
      { role: 'assistant', usage, cost: 1, tool_calls: [{ id: 'a', name: 'line_status', arguments: {} }] },
      { role: 'tool', id: 'a', content: 'no line', error: true },
    ];
    const reading = read({
      simulations: [{ task_id: 'x', termination_reason: 'user_stop', reward_info: { reward: 0 }, messages }],
    });
    expect([callsOf(reading), reading.problems]).toEqual([[['line_status', 'error', null]], []]);
    expect(usageOf(reading)).toMatchObject({ inputTokens: 10, outputTokens: 4, costUsd: 1 });
  });
});
