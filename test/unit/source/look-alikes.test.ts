import { readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { tracesIn } from '../../../src/core/session/folder';
import { glance, NotATrace } from '../../../src/core/session/recognise';
import { formatSamples, jsonLines, read, SAMPLES, sampleText, scratchFolder } from '../../support/traces';

const glanceAt = (content: string | Buffer) => glance({ path: 'file', bytes: Buffer.from(content) });
const json = (value: unknown): string => JSON.stringify(value, null, 2);
const own = (name: string): string => readFileSync(join(SAMPLES, '..', name), 'utf8');
const TIME = '2026-01-05T10:00:00Z';

const request = sampleText('formats/anthropic.request.json');
const stream = sampleText('formats/anthropic.sse');
const log = sampleText('formats/claude-code.jsonl');

test.each<[string, string]>([
  ['package.json', own('package.json')],
  ['a lock file', own('package-lock.json')],
  ['tsconfig.json', own('tsconfig.json')],
  ['a JSON Schema', own('schemas/agent-trace.schema.json')],
  ['a locale file', json({ locale: 'de', messages: { user: 'Nutzer', role: 'Rolle', content: 'Inhalt' } })],
  ['a locale file with a list', json({ messages: [{ id: 'hello', message: 'Hallo', role: 'button' }] })],
  ["an agent viewer's locale file", json({ messages: 'Nachrichten', tool_trace: 'Werkzeuge', outcome: 'Ergebnis' })],
  [
    'a locale file of field names',
    json({ trace_id: 'ID', timeline_semantics: 'Zeit', provider_script: 'Skript', user_message: 'Nachricht' }),
  ],
  ["a linter's report", json([{ filePath: 'a.js', messages: [{ ruleId: 'semi', message: 'Missing.' }] }])],
  [
    'a notebook',
    json({
      cells: [
        {
          cell_type: 'code',
          source: [request],
          outputs: [{ data: { 'application/json': JSON.parse(request) as unknown } }],
        },
      ],
      nbformat: 4,
    }),
  ],
  [
    'a HAR file',
    json({
      log: {
        version: '1.2',
        entries: [{ request: { postData: { text: request } }, response: { content: { text: stream } } }],
      },
    }),
  ],
  ['a team chat export', json([{ type: 'message', user: 'U1', text: 'Lunch?', ts: '1767607200.1' }])],
  [
    'a messenger export',
    json({ name: 'Family', messages: [{ id: 1, type: 'message', date: TIME, from: 'A', text: 'Hi' }] }),
  ],
  [
    'a forum export',
    json({
      channel: {},
      messages: [{ id: '1', type: 'Default', timestamp: TIME, content: 'Hi', author: { role: 'user' } }],
    }),
  ],
  [
    'a list of accounts',
    json([
      { role: 'user', name: 'a' },
      { role: 'admin', name: 'b' },
    ]),
  ],
  ['a workflow', json({ steps: [{ step_id: 1, source: 'git', run: 'make' }], agent: { pool: 'linux' } })],
  ['a quiz', json({ question: 'Why?', choices: [{ text: 'So', message: 'Right' }] })],
  [
    'a server log',
    jsonLines(
      [1, 2].map((id) => ({ level: 30, time: TIME, type: 'user', message: 'signed in', sessionId: 's', uuid: id })),
    ),
  ],
  [
    'a log of sessions',
    jsonLines([
      { type: 'session', id: 's1', timestamp: TIME, ip: 'x' },
      { type: 'result', session_id: 's1' },
    ]),
  ],
  [
    'a log of dotted events',
    jsonLines([
      { type: 'session.start', data: { user: 1 }, timestamp: TIME },
      { type: 'response.sent', status: 200 },
      { type: 'user.message', data: { text: 'x' } },
    ]),
  ],
  [
    'a log of a game',
    jsonLines([
      { event: 'turn_started', player: 1 },
      { event: 'turn_complete', status: 'ok' },
    ]),
  ],
  [
    'a log with trace ids',
    jsonLines([1, 2].map((id) => ({ trace_id: 'a', span_id: `${id}`, name: 'GET /', events: [] }))),
  ],
  ['a stream of prices', 'event: tick\ndata: {"type":"message","price":3}\n\n'],
  ['YAML with a data key', 'kind: ConfigMap\ndata:\n  role: user\n'],
])('%s is no trace', (_, text) => {
  expect(glanceAt(text)).toBeNull();
  expect(() => read(text)).toThrow(NotATrace);
});

describe('a file that quotes a trace', () => {
  const quoting: [string, string][] = [
    ['a README', `# Example\n\n\`\`\`json\n${request}\`\`\`\n\nThat is all.\n`],
    ['a page that starts with its example', `\`\`\`\n${stream}\`\`\`\n\nThe stream above ends well.\n`],
    ['a page with an indented example', `# Example\n\n${log.replace(/^(?=.)/gm, '    ')}`],
    ['a module', `export default ${request}`],
    ['a test', `import { test } from 'vitest';\n\nconst stream = \`\n${stream}\`;\n`],
    ['a Python list', `RECORDS = [\n${log.replaceAll('\n', ',\n')}]\n`],
    ['a Python string', `STREAM = """\\\n${stream}"""\n`],
    ['a shell script', `#!/bin/sh\ncat <<'EOF'\n${log}EOF\n`],
  ];

  test.each(quoting)('%s does not open itself', (_, text) => {
    expect(glanceAt(text)?.opensItself ?? false).toBe(false);
  });

  test('is passed over in a folder, where a fenced copy and one under a banner are not', async () => {
    const folder = scratchFolder();
    const copies = [
      ['banner', `=== run 7 ===\n${log}`],
      ['fenced', `\`\`\`json\n${request}\`\`\`\n`],
    ];
    for (const [name = '', text = ''] of [...quoting, ...copies]) writeFileSync(join(folder, name), text);
    const found: string[] = [];
    for await (const path of tracesIn(folder)) found.push(basename(path));
    expect(found).toEqual(['banner', 'fenced']);
    for (const [, text = ''] of copies) expect(glanceAt(text)?.opensItself).toBe(true);
  });
});

describe.each(formatSamples().filter((name) => name.endsWith('.jsonl')))('a glance at %s', (name) => {
  const text = sampleText(name);
  const long = text.replace('{', `{"attachment":"${'pixels '.repeat(500_000)}",`);

  test('sees past a first line of megabytes', () => {
    expect(glanceAt(long)).toEqual(glanceAt(text));
    expect(glanceAt(long)?.format).toBe(read(long).summary.format);
  });

  test('reads only the head of a compressed file that expands a thousandfold', () => {
    expect(glanceAt(gzipSync(text + '\n'.repeat(20 * 2 ** 20)))).toEqual(glanceAt(text));
  });
});
