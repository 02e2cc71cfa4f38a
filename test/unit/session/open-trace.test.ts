import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { OpenTrace } from '../../../src/core/session/open-trace';
import { sampleText, scratchFile } from '../../support/traces';

const small = sampleText('formats/claux.json');
const large = sampleText('healthy-run.json');

async function opened(content: string): Promise<{ open: OpenTrace; path: string }> {
  const path = scratchFile(content);
  const open = new OpenTrace({ path });
  onTestFinished(() => open.close());
  await open.load();
  return { open, path };
}

async function callCount(open: OpenTrace): Promise<number> {
  return (await open.query('overview', {})).summary.toolCalls;
}

test('follows a checkpoint that is replaced by a rename', async () => {
  const { open, path } = await opened(small);
  const { generation } = open.state;
  writeFileSync(`${path}.partial`, large);
  renameSync(`${path}.partial`, path);
  await open.refresh();
  expect(open.state).toMatchObject({ generation: generation + 1, growing: true, loading: null });
  expect(await callCount(open)).toBe(8);
});

test('never reads a body from stale offsets, even before it is told of a rewrite', async () => {
  const { open, path } = await opened(large);
  writeFileSync(path, small);
  expect((await open.query('text', { id: 0, part: 'body', offset: 0 })).text).toBe(
    'How many TODO comments are left in src?',
  );
});

test('says that the file is gone, and recovers when it is back', async () => {
  const { open, path } = await opened(small);
  rmSync(path);
  await open.refresh();
  expect(open.state.failure).toBe('The file does not exist.');
  await expect(open.query('overview', {})).rejects.toThrow('does not exist');
  writeFileSync(path, large);
  await open.refresh();
  expect([open.state.failure, await callCount(open)]).toEqual([null, 8]);
});

test('an unchanged file makes no new revision', async () => {
  const { open } = await opened(small);
  const { revision } = open.state;
  await open.refresh();
  expect(open.state.revision).toBe(revision);
});

test('shows unsaved text in place of the file', async () => {
  const { open, path } = await opened(small);
  await open.reload({ input: { path, bytes: Buffer.from(large) } });
  expect(await callCount(open)).toBe(8);
});
