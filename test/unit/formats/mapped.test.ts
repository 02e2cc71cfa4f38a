import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { draftMapping, glance, locationOf, OpenTrace, parseConfig, tracesIn } from '../../../src/core';
import { jsonLines, read, type Reading, readPath, scratchFile, scratchFolder } from '../../support/traces';

const manual = readFileSync(join(import.meta.dirname, '../../../docs/own-formats.md'), 'utf8');
const [LOG = '', CONFIG = '', NATIVE = ''] = [...manual.matchAll(/```jsonl?\n([^`]*)```/g)].map(([, block]) => block);

function project(config: string, log = LOG): string {
  const path = join(scratchFolder(), 'logs/run.jsonl');
  mkdirSync(dirname(path));
  writeFileSync(path, log);
  writeFileSync(join(path, '../../.agent-trace.json'), config);
  return path;
}

const outline = ({ events }: Reading): string[] =>
  events
    .filter(({ kind }) => kind !== 'fold')
    .map(({ kind, label, text, status }) =>
      kind === 'call'
        ? `${label} ${status} ${text}`
        : kind === 'round'
          ? kind
          : `${kind} ${kind === 'note' ? label : text}`,
    );

async function listed(folder: string): Promise<string[]> {
  const paths = [];
  for await (const path of tracesIn(folder)) paths.push(path);
  return paths;
}

describe('a mapping', () => {
  test("reads the manual's example, which then opens by itself and is found in its folder", async () => {
    const path = project(CONFIG);
    const reading = readPath(path);
    expect(outline(reading)).toEqual([
      'user Total the March invoices',
      'round',
      'reasoning They are in the ledger.',
      'ledger ok 412.50',
      'round',
      'text 412.50',
    ]);
    expect(reading.summary).toMatchObject({
      reading: 'mapped',
      formatLabel: 'Bookkeeper',
      durationMs: 4000,
      usage: { outputTokens: 9 },
    });
    expect(reading.trace.calls[0]?.durationMs).toBeCloseTo(1400);
    expect(glance({ path })?.opensItself).toBe(true);
    writeFileSync(join(dirname(path), 'other.jsonl'), '{"level":"info"}\n{"level":"warn"}\n');
    expect(await listed(dirname(path))).toEqual([path]);
  });

  test('gets the rules, and says what it left unread', () => {
    expect(readPath(project(CONFIG, LOG.replace(/.*got\.ledger.*\n/, '') + LOG)).problems).toEqual(['unanswered-call']);
    const { summary, findings } = readPath(
      project(CONFIG, `${LOG}{"ev":"shell","tool":"ls","args":{}}\n{"ev":"tick"}\n`),
    );
    expect([summary.reading, findings.map(({ rule, location }) => [rule, location.line])]).toEqual([
      'partial',
      [['partly-read', 6]],
    ]);
  });

  test('with a mistake in one entry still reads the others, and the mistake has its place', () => {
    const config = CONFIG.replace('"as": "answer"', '"as": "anser"').replace('"text": "body"', '"txt": "body"');
    expect(readPath(project(config)).summary.toolCalls).toBe(1);
    const { mistakes } = parseConfig('config', Buffer.from(config));
    expect(mistakes.map(({ ref }) => locationOf(ref).line)).toEqual([9, 13]);
    expect(mistakes[0]?.message).toContain('Did you mean "text"?');
  });

  test('is followed while it is typed, and kept while the text is no JSON', async () => {
    const path = project(CONFIG);
    const open = new OpenTrace({ path });
    onTestFinished(() => open.close());
    await open.load();
    const labelWith = async (text: string): Promise<string> => {
      await open.refresh([{ path: join(path, '../../.agent-trace.json'), bytes: Buffer.from(text) }]);
      return (await open.query('header', {})).summary.formatLabel;
    };
    expect(await labelWith(CONFIG.replace('Bookkeeper', 'Clerk'))).toBe('Clerk');
    expect(await labelWith(CONFIG.replace('"Bookkeeper"', '"Cle'))).toBe('Bookkeeper');
  });

  test('is drafted into a config without disturbing the rest', () => {
    const text = draftMapping({
      input: { path: scratchFile(LOG, 'a[1].jsonl') },
      configText: '// Mine\n{ "redact": ["x"] }',
    });
    expect(text).toMatch(/^\/\/ Mine\n[^]*"redact"[^]*"files": "\*\*\/a\\\\\[1\\\\\]\.jsonl"/);
  });
});

test("the manual's smallest log needs none", () => {
  const { summary, findings } = read(NATIVE);
  expect(summary).toMatchObject({
    reading: 'exact',
    status: 'completed',
    rounds: 2,
    toolCalls: 1,
    toolMs: 1000,
    usage: { costUsd: 0.0011 },
  });
  expect(findings).toEqual([]);
});

describe('inference', () => {
  const SHAPES: Record<string, [source: unknown[] | object, expected: string[]]> = {
    'pairs by name and order': [
      [
        { kind: 'USER', text: 'Pack.' },
        { kind: 'ACTION', tool: 'weigh', args: { bag: 1 } },
        { kind: 'ACTION', tool: 'label', args: { bag: 1 } },
        { kind: 'OBSERVE', tool: 'label', output: 'stuck' },
        { kind: 'OBSERVE', tool: 'weigh', output: '9 kg', success: false },
        { kind: 'heartbeat' },
      ],
      ['user Pack.', 'weigh error 9 kg', 'label ok stuck', 'note heartbeat'],
    ],
    'merges fragments, once': [
      [
        { type: 'user_message', data: { content: 'Hi' } },
        ...['Hel', 'lo'].map((delta) => ({ type: 'assistant_delta', data: { delta } })),
        { type: 'assistant_message', data: { content: 'Hello' } },
      ],
      ['user Hi', 'round', 'text Hello'],
    ],
    'takes the tool from the kind': [
      [
        { event: 'tool.dig.start', payload: { depth: 2 } },
        { event: 'tool.dig.error', payload: 'rock' },
      ],
      ['dig error rock'],
    ],
    'tells start from end by a second field': [
      [
        { type: 'tool_call', phase: 'start', name: 'boil', input: { litres: 1 } },
        { type: 'tool_call', phase: 'end', name: 'boil', output: 'hot' },
      ],
      ['boil ok hot'],
    ],
    'counts a call once that is listed with its response and again with its result': [
      ['Tea first.', 'Then more.'].flatMap((assistant_content, turn) => [
        {
          assistant_content,
          tool_calls: [1, 2].map((cup) => ({
            id: `${turn}-${cup}`,
            type: 'function',
            function: { name: 'pour', arguments: `{"cup":${cup}}` },
          })),
        },
        ...[1, 2].map((cup) => ({ tool_name: 'pour', arguments: { cup }, result: `cup ${cup}` })),
      ]),
      ['Tea first.', 'Then more.'].flatMap((text) => ['round', `text ${text}`, 'pour ok cup 1', 'pour ok cup 2']),
    ],
    'takes an error for a failure where no field tells the outcome': [
      ['Error: no soil', 'No error: planted'].map((output) => ({ tool: 'plant', args: {}, output })),
      ['plant error Error: no soil', 'plant ok No error: planted'],
    ],
    'reads the outcome of a call whose result is not logged': [
      [true, false].map((ok) => ({ tool: 'prune', args: {}, ok })),
      ['prune ok ', 'prune error '],
    ],
    'takes a query beside a thought and a tool for the arguments': [
      ['moss', 'fern'].map((query) => ({ thinking: `Now ${query}.`, data: { tool: 'find', query } })),
      ['round', 'reasoning Now moss.', 'find unknown ', 'reasoning Now fern.', 'find unknown '],
    ],
    'believes a field over the words of an output': [
      [1, 2].map((line) => ({ tool: 'read', args: { line }, output: 'Error: a line of the log', ok: true })),
      [1, 2].map(() => 'read ok Error: a line of the log'),
    ],
    'starts a round at a call of the model that says nothing': [
      [1, 2].flatMap((row) => [
        { kind: 'llm_call' },
        { kind: 'tool_call', tool: 'hoe', args: { row }, result: 'even' },
      ]),
      ['round', 'hoe ok even', 'round', 'hoe ok even'],
    ],
    'prefers the steps to the plain messages that they carry': [
      {
        question: '几点了',
        steps: [
          {
            thought_summary: 'Look up.',
            action: { name: 'clock', args: 'tower' },
            observation: 'noon',
            messages_after: ['user', 'assistant'].map((role) => ({ role, content: 'As above' })),
          },
        ],
      },
      ['user 几点了', 'round', 'reasoning Look up.', 'clock ok noon'],
    ],
    'finds the steps of a document, and the calls in them': [
      {
        goal: 'Water the beds',
        log: {
          turns: ['north', 'south'].map((bed) => ({
            thought: `Now ${bed}.`,
            tool_calls: [{ name: 'hose', args: { bed }, result: 'wet' }],
          })),
        },
        final_answer: 'Done.',
      },
      [
        'user Water the beds',
        'round',
        'reasoning Now north.',
        'hose ok wet',
        'round',
        'reasoning Now south.',
        'hose ok wet',
        'round',
        'text Done.',
      ],
    ],
  };

  test.each(Object.entries(SHAPES))('%s, and its draft reads the same', (_, [source, expected]) => {
    const path = scratchFile(Array.isArray(source) ? jsonLines(source) : JSON.stringify(source));
    const inferred = readPath(path);
    expect([inferred.summary.reading, outline(inferred), inferred.findings]).toEqual(['inferred', expected, []]);
    writeFileSync(join(dirname(path), '.agent-trace.json'), draftMapping({ input: { path } }));
    const mapped = readPath(path);
    expect([mapped.summary.reading, outline(mapped), mapped.findings]).toEqual(['mapped', expected, []]);
  });

  const call = (run: string, more = {}): object => ({
    run_id: run,
    event: 'tool_call',
    tool: 'dig',
    args: {},
    ...more,
  });
  const prompt = (run: string): object => ({ run_id: run, event: 'user', text: `Task ${run}` });

  test('makes runs of ids, unless an id only parts the tools from the rest', () => {
    const source = jsonLines([prompt('a'), call('a'), prompt('b'), call('b'), call('b')]);
    expect(read(source).summary.traces).toEqual([
      { id: 'a', label: 'Task a' },
      { id: 'b', label: 'Task b' },
    ]);
    expect(read(source, { traceId: 'b' }).summary.toolCalls).toBe(2);
    expect(read(jsonLines([prompt('a'), call('x'), prompt('a'), call('x')])).summary.traces).toEqual([]);
  });

  test('makes no runs of an id that a call leaves blank', () => {
    expect(read(jsonLines([prompt('a'), prompt('b'), call('')])).summary.traces).toEqual([]);
  });

  test('times calls that log only their errors, without calling the others a success', () => {
    const { trace } = read(jsonLines([call('a', { ms: 4 }), call('a', { ms: 9, error: 'rock' })]));
    expect(trace.calls.map(({ status, durationMs }) => [status, durationMs])).toEqual([
      ['unknown', 4],
      ['error', 9],
    ]);
  });

  test('takes a duration only with its unit', () => {
    const durationOf = (field: object): unknown =>
      read(jsonLines([1, 2].map(() => call('a', { result: 'ok', ...field })))).trace.calls[0]?.durationMs;
    expect([{ elapsed_s: 1.5 }, { latencyMs: 20 }, { duration: 7 }].map(durationOf)).toEqual([1500, 20, null]);
  });

  test('blames nothing that a misreading could explain, but reports broken JSON', () => {
    const source = jsonLines([
      call('a', { id: '1' }),
      prompt('a'),
      { run_id: 'a', event: 'tool_result', id: '2', result: 'x' },
    ]);
    expect(read(source).problems).toEqual([]);
    expect(read(`${source}{"event": oops}\n${source}`).problems).toEqual(['invalid-json']);
  });

  test('offers the button, but takes no tab and is passed over in a folder', async () => {
    const path = scratchFile(jsonLines([prompt('a'), call('a')]), 'run.jsonl');
    expect(glance({ path })).toMatchObject({ format: 'inferred', opensItself: false });
    expect(await listed(dirname(path))).toEqual([]);
  });

  test.each([
    [
      'a web log',
      [1, 2].map((id) => ({
        ts: '2026-01-01T00:00:00Z',
        event: 'user_login',
        action: 'login',
        params: { id },
        message: 'ok',
        status: 200,
      })),
    ],
    [
      'an audit trail',
      ['request', 'response', 'error'].map((type) => ({ type, method: 'GET', body: 'x', query: 'a b' })),
    ],
    ['a build log', ['exec', 'command_end'].map((event) => ({ event, name: 'cc', args: ['-c'], output: '' }))],
    ['a list of tools', [{ tools: [{ name: 'dig', description: 'Digs.', parameters: { type: 'object' } }] }]],
    ['a grammar', [{ patterns: [{ name: 'meta.function-call', captures: { 1: { name: 'entity.name' } } }] }]],
    ['a list of checks', ['lint', 'test'].map((tool) => ({ tool, command: `make ${tool}` }))],
    ['a quiz', [1, 2].map((id) => ({ id, question: 'What is it?', answer: 'A hole' }))],
  ])('leaves %s alone, and says what it saw', (_, records) => {
    expect(() => read(jsonLines(records))).toThrow(/has "\w+".*Create a Mapping/);
  });
});
