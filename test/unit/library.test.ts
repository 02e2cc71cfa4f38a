import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openTrace, readRuns } from '../../src/library';
import { failingCommit } from '../support/failing-commit';
import { scratchFolder } from '../support/traces';

const folder = scratchFolder();
const path = join(folder, 'run.jsonl');
writeFileSync(path, failingCommit());

const budget = (most: number): { config: object } => ({ config: { invariants: [{ max_tool_calls: most }] } });

test('each config object is applied, to a trace and to the runs of a folder', async () => {
  expect(await (await openTrace(path, budget(3))).findings()).toMatchObject([{ rule: 'declared-invariant', line: 8 }]);
  expect(await (await openTrace(path, budget(4))).findings()).toEqual([]);
  expect((await readRuns(folder, budget(3))).runs).toMatchObject([{ path, errors: 1 }]);
});

test.each([
  [path, { config: { invariants: [{ max_tool_cals: 3 }] } }, 'max_tool_cals'],
  [path, { config: join(folder, 'missing.json') }, "can't be read"],
  [path, { trace: 'x' }, 'holds no trace "x"'],
  ['package.json', {}, 'package.json: '],
  [path, { signal: AbortSignal.abort() }, 'aborted'],
])('%s with %j is refused', async (file, options, cause) => {
  await expect(openTrace(file, options)).rejects.toThrow(cause);
});

test('a trace that was closed or rewritten gives no stale answer', async () => {
  const other = join(folder, 'other.log');
  writeFileSync(other, failingCommit());
  const [closed, open] = [await openTrace(other), await openTrace(other)];
  closed.close();
  await expect(closed.summary()).rejects.toThrow('closed');
  writeFileSync(other, '{}\n');
  await expect(open.calls({ full: true })).rejects.toThrow('rewritten');
});
