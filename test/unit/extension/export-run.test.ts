import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { buildSync } from 'esbuild';
import { expect, it } from 'vitest';
import { destinationOf } from '../../../src/core/export/destination';
import { runExport } from '../../../src/extension/export/run';
import { Cancelled } from '../../../src/protocol/errors';
import { scratchFolder } from '../../support/traces';

const folder = scratchFolder();
const script = path.join(folder, 'worker.cjs');
const entryPoints = ['src/extension/worker/main.ts'];
buildSync({ entryPoints, outfile: script, bundle: true, platform: 'node', mainFields: ['module', 'main'] });

function exportOverOldFile(signal: AbortSignal): { target: string; draft: string; done: Promise<unknown> } {
  const target = path.join(scratchFolder(), 'run.html');
  writeFileSync(target, 'old');
  const destination = destinationOf(target);
  const input = { path: path.resolve('samples/healthy-run.json') };
  const done = runExport(script, { input, options: { form: 'html' }, destination }, signal, () => undefined);
  return { target, draft: destination.draft!, done };
}

const isWhole = (file: string): boolean => existsSync(file) && readFileSync(file, 'utf8').includes('</html>');
const block = (ms: number): unknown => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);

it('an export replaces its target, and leaves no draft', async () => {
  const { target, done } = exportOverOldFile(new AbortController().signal);
  await done;
  expect([isWhole(target), readdirSync(path.dirname(target))]).toEqual([true, ['run.html']]);
});

it('an export that is cancelled when the worker has just finished changes nothing', async () => {
  const controller = new AbortController();
  const { target, draft, done } = exportOverOldFile(controller.signal);
  await nextTurn();
  // A busy host: the worker runs to its end, and its answer waits behind the cancellation.
  for (const deadline = Date.now() + 100_000; !isWhole(draft) && !isWhole(target) && Date.now() < deadline;) block(20);
  block(200);
  controller.abort();
  await expect(done).rejects.toBeInstanceOf(Cancelled);
  expect([readFileSync(target, 'utf8').slice(0, 20), readdirSync(path.dirname(target))]).toEqual(['old', ['run.html']]);
});
