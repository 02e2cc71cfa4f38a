import { structuredPatch } from 'diff';
import { expect, test } from 'vitest';
import { runQuery } from '../../../src/core/views';
import type { FileCall, OpenedChange } from '../../../src/core/views/files';
import { assistant, type Fields, log, result, use, user } from '../../support/claude-records';
import { jsonLines, read } from '../../support/traces';

async function lastChange(content: string | object): Promise<OpenedChange & Pick<FileCall, 'lines'>> {
  const { inspection } = read(content);
  const { calls } = await runQuery(inspection, 'fileCalls', { file: 0, offset: 0, limit: 50 });
  const { id, nth, lines } = calls.at(-1)!;
  return { ...(await runQuery(inspection, 'fileChange', { id, nth })), lines };
}

const [OLD, NEW] = ['one\ntwo\n', 'one\n2\n'];

test.each([
  ['replace', { old_string: 'two', new_string: '2' }, OLD, { verb: 'edited', before: OLD }],
  ['write_file', { content: NEW }, OLD, { verb: 'written', before: OLD }],
  ['write_file', { content: NEW }, null, { verb: 'created', before: '' }],
])("Gemini CLI's %s opens as the whole file", async (name, args, originalContent, expected) => {
  const resultDisplay = { originalContent, newContent: NEW };
  const toolCalls = [{ id: 'c', name, args: { file_path: 'a', ...args }, status: 'success', resultDisplay }];
  const session = [
    { sessionId: 's', projectHash: 'p' },
    { id: 'm', type: 'gemini', content: '', toolCalls },
  ];
  expect(await lastChange(jsonLines(session))).toMatchObject({ ...expected, after: NEW, extent: 'whole' });
});

test.each([
  ['edit', { oldString: 'two', newString: '2' }, { filediff: { file: 'a', before: OLD, after: NEW } }, OLD],
  ['write', { content: NEW }, { filepath: 'a', exists: false }, ''],
])("OpenCode's %s opens as the whole file", async (tool, input, metadata, before) => {
  const state = { status: 'completed', input: { filePath: 'a', ...input }, output: '', metadata };
  const messages = [{ info: { role: 'assistant' }, parts: [{ type: 'tool', callID: 'c', tool, state }] }];
  const session = { info: { id: 'ses_1', version: '1.2.0' }, messages };
  expect(await lastChange(session)).toMatchObject({ before, after: NEW, extent: 'whole' });
});

const lines = (count: number, line: (number: number) => string): string =>
  Array.from({ length: count }, (_, index) => `${line(index + 1)}\n`).join('');
const LONG = lines(40, (number) => `line ${number}`);

/** As Claude Code reports them, with leading tabs as spaces. */
function hunks(before: string, after: string): unknown {
  const shown = (text: string): string => text.replace(/^\t/gm, '  ');
  return structuredPatch('a', 'a', shown(before), shown(after), '', '', { context: 3 }).hunks;
}

type Step = [tool: string, input: Fields, report: Fields];

function claudeLog(...steps: Step[]): string {
  const records = steps.flatMap(([tool, input, report], index) => [
    assistant(`m${index}`, use(`c${index}`, tool, { file_path: '/a.js', ...input })),
    result(`c${index}`, { toolUseResult: { filePath: '/a.js', ...report } }),
  ]);
  return log([user('Go.'), ...records]);
}

function edit(old_string: string, new_string: string, before: string, after: string, more: Fields = {}): Step {
  const input = { old_string, new_string, replace_all: true };
  return ['Edit', input, { originalFile: before, structuredPatch: hunks(before, after), ...more }];
}

test('a rename over twelve lines opens as the whole file', async () => {
  const [before, after] = [lines(12, (n) => `getUser(${n});`), lines(12, (n) => `fetchUser(${n});`)];
  expect(await lastChange(claudeLog(edit('getUser', 'fetchUser', before, after)))).toMatchObject({
    ...{ verb: 'edited', extent: 'whole', before, after },
    lines: { added: 12, removed: 12 },
  });
});

test.each([LONG, null])(
  'a write that drops one line is −1, with or without the original file',
  async (originalFile) => {
    const content = LONG.replace('line 20\n', '');
    const report = { type: 'update', content, originalFile, structuredPatch: hunks(LONG, content) };
    expect(await lastChange(claudeLog(['Write', { content }, report]))).toMatchObject({
      ...{ verb: 'written', extent: 'whole', before: LONG },
      lines: { added: 0, removed: 1 },
    });
  },
);

test('a new file is created, and a report outranks it once a formatter has run', async () => {
  const create: Step = ['Write', { content: 'a=1\n' }, { type: 'create', originalFile: null, structuredPatch: [] }];
  expect(await lastChange(claudeLog(create))).toMatchObject({ verb: 'created', extent: 'whole', before: '' });
  const formatted = claudeLog(create, edit('= 1', '= 2', 'a = 1\n', 'a = 2\n'));
  expect(await lastChange(formatted)).toMatchObject({ extent: 'whole', before: 'a = 1\n', after: 'a = 2\n' });
});

test('tabs stay tabs, and an edit that the person amended is shown as it was made', async () => {
  const before = '\tone\n\ttwo\n';
  const asAsked = edit('two', '2', before, '\tone\n\t2\n');
  expect((await lastChange(claudeLog(asAsked))).after).toBe('\tone\n\t2\n');
  const amended = edit('two', '2', 'one\ntwo\n', 'one\nII\n', { userModified: true });
  expect((await lastChange(claudeLog(amended))).after).toBe('one\nII\n');
});

test('without the original file, the changed lines come with their numbers', async () => {
  const step = edit('line 20', 'twenty', LONG, LONG.replace('line 20', 'twenty'), { originalFile: null });
  expect(await lastChange(claudeLog(step))).toMatchObject({
    extent: 'excerpt',
    before: expect.stringMatching(/^⋯ line 17\nline 17\n/) as string,
  });
});
