import { join, resolve, sep } from 'node:path';
import { expect, it } from 'vitest';
import { foldRuns, RUNS_JOB } from '../../../src/core';
import { asEditorPath } from '../../../src/core/display/paths';
import { groupRuns } from '../../../src/core/runs/table/groups';
import type { RunRow } from '../../../src/core/runs/table/row';
import { changeIn } from '../../../src/extension/worker/runs/filter';
import { commonFolder } from '../../../src/extension/worker/runs/lines';
import { plotOf } from '../../../src/extension/worker/runs/plot';
import { LogAxis, ROUND_DURATIONS } from '../../../src/webview/runs/log-axis';
import { PRICES, type Session, sessionLog, write } from '../../support/sessions';
import { scratchFile } from '../../support/traces';

async function rowOf(session: Session): Promise<RunRow> {
  const file = await RUNS_JOB.run({ path: scratchFile(sessionLog(session)), isNamed: true }, { prices: PRICES });
  const [row] = foldRuns([file]).rows;
  if (!row) throw new Error('The session gave no row.');
  return row;
}

it('thins a crowded plot, and keeps its outliers', async () => {
  const row = await rowOf({ name: 'one' });
  const at = (key: string, durationMs: number, usd: number | null): RunRow => ({
    ...row,
    key,
    durationMs,
    cost: { ...row.cost, usd },
  });
  const crowd = Array.from({ length: 20_000 }, (_, index) => at(`crowd ${index}`, 1000 + index, 1 + (index % 97) / 50));
  const rows = [at('slow', 9e6, 1), ...crowd, at('dear', 5000, 400), at('free', 5000, 0), at('unknown', 5000, null)];
  const { dots, plotted, figure } = plotOf(rows, groupRuns(rows, 'model'));
  expect([figure, plotted]).toEqual(['cost', 20_002]);
  expect(dots.length).toBeLessThan(2000);
  expect(dots.map(({ id }) => id).filter((id) => !id.startsWith('crowd'))).toEqual(['slow', 'dear']);
});

it('plots tokens where no run has a cost', async () => {
  const row = await rowOf({ name: 'one', model: 'unlisted' });
  expect(plotOf([row], [])).toMatchObject({ figure: 'tokens', dots: [{ value: 110, durationMs: 10_000 }] });
});

it('marks an axis at round values that have room', () => {
  expect(new LogAxis([0.004, 0.03], 300).ticks(20)).toEqual([0.005, 0.01, 0.02]);
  expect(new LogAxis([0.0002, 40], 150).ticks(20)).toEqual([0.0001, 0.001, 0.01, 0.1, 1, 10]);
  expect(new LogAxis([20_000, 200_000], 600).ticks(60, ROUND_DURATIONS)).toEqual([30_000, 60_000, 120_000, 300_000]);
});

it('finds a changed file in another checkout only for a trace kept in the workspace', async () => {
  const workspace = asEditorPath(resolve(sep, 'home', 'shop'));
  const calls = [write('/ci/shop/src/cart.ts'), write(join(workspace, 'docs', 'README.md'))];
  const row = await rowOf({ name: 'one', calls });
  const kept = { ...row, path: join(workspace, 'logs', 'run.jsonl') };
  const lineOf = (of: RunRow, ...file: string[]) => changeIn(of, join(workspace, ...file), workspace)?.line;
  expect([lineOf(kept, 'src', 'cart.ts'), lineOf(row, 'src', 'cart.ts')]).toEqual([2, undefined]);
  expect([lineOf(kept, 'docs', 'README.md'), lineOf(kept, 'README.md')]).toEqual([4, undefined]);
});

it('names files from the deepest folder that they share', () => {
  const paths = [join(sep, 'logs', 'run-1', 'a'), join(sep, 'logs', 'run-12', 'b')];
  expect(commonFolder(paths)).toBe(join(sep, 'logs', sep));
  expect(commonFolder([join(sep, 'a'), join(sep, 'b')])).toBe(sep);
});
