import { appendFileSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { OpenTrace } from '../../../src/core/session/open-trace';
import { sampleText, scratchFile, scratchFolder } from '../../support/traces';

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
  return (await open.query('header', {})).summary.toolCalls;
}

test('follows a checkpoint that is replaced by a rename', async () => {
  const { open, path } = await opened(small);
  const { generation } = open.state;
  writeFileSync(`${path}.partial`, large);
  renameSync(`${path}.partial`, path);
  await open.refresh();
  expect(open.state).toMatchObject({ generation: generation + 1, growing: false, loading: null });
  expect(await callCount(open)).toBe(8);
});

test('never reads a body from stale offsets, even before it is told of a rewrite', async () => {
  const { open, path } = await opened(large);
  writeFileSync(path, small);
  expect((await open.query('text', { id: 0, part: 'body', offset: 0 })).text).toBe(
    'How many TODO comments are left in src?',
  );
});

test('keeps a query waiting when a reload stops the reading that it waited for', async () => {
  const { open, path } = await opened(large);
  // With this clock, loading pauses after every step.
  let now = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => (now += 1000));
  onTestFinished(() => clock.mockRestore());
  writeFileSync(path, small);
  const asked = open.query('text', { id: 0, part: 'body', offset: 0 });
  await nextTurn();
  const [{ text }] = await Promise.all([asked, open.reload({})]);
  expect(text).toBe('How many TODO comments are left in src?');
});

test('takes up a golden that was still empty when its case was opened', async () => {
  const folder = scratchFolder();
  const [path, golden] = [join(folder, 'a.case.json'), join(folder, 'a.golden.jsonl')];
  writeFileSync(path, sampleText('formats/conformance/overloaded.case.json'));
  writeFileSync(golden, '');
  const open = new OpenTrace({ path });
  onTestFinished(() => open.close());
  await open.load();
  const verdicts = async (): Promise<string[]> =>
    (await open.query('header', {})).invariants.map(({ verdict }) => verdict);
  expect(await verdicts()).toEqual(Array(3).fill('not-evaluated'));
  writeFileSync(golden, sampleText('formats/conformance/overloaded.golden.jsonl'));
  await open.refresh();
  expect(await verdicts()).toEqual(Array(3).fill('held'));
});

test('says that the file is gone, and recovers when it is back', async () => {
  const { open, path } = await opened(small);
  rmSync(path);
  await open.refresh();
  expect(open.state.failure).toBe('The file does not exist.');
  await expect(open.query('header', {})).rejects.toThrow('does not exist');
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

test.each([
  ['a save that makes it longer', false, (path: string) => writeFileSync(path, `\n${readFileSync(path, 'utf8')}`)],
  ['an append', true, (path: string) => appendFileSync(path, '\n')],
])('after %s, growing is %s', async (_, growing, change) => {
  // One is read on, and the other from its start.
  for (const sample of ['formats/pi.jsonl', 'healthy-run.json']) {
    const path = scratchFile(sampleText(sample));
    const open = new OpenTrace({ path });
    await open.load();
    change(path);
    await open.refresh();
    expect(open.state.growing).toBe(growing);
    open.close();
  }
});
