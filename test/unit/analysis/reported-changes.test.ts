import { expect, test } from 'vitest';
import { runQuery } from '../../../src/core/views';
import type { FileCall, OpenedChange } from '../../../src/core/views/files';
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
