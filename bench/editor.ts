// A real VS Code, with a probe beside the extension.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, type Locator } from '@playwright/test';
import { launchWorkbench } from '../test/support/vscode/launch';
import type { Workbench } from '../test/support/vscode/workbench';
import { CACHE } from './files';
import { bundled } from './measure';

const POLL_MS = 15;
const SCROLL = { ms: 3000, pixelsASecond: 1500 };
const PATIENCE_MS = 120_000;
/** For VS Code's own extensions to finish starting. */
const SETTLING_MS = 5000;

function writeProbe(): string {
  const folder = path.join(CACHE, 'probe');
  const manifest = { name: 'probe', publisher: 'bench', version: '1.0.0', engines: { vscode: '^1.96.0' } };
  const main = path.basename(bundled('probe', folder));
  writeFileSync(path.join(folder, 'package.json'), JSON.stringify({ ...manifest, main, activationEvents: ['*'] }));
  return folder;
}

export async function launchEditor(): Promise<Workbench> {
  const folder = path.join(CACHE, 'workspace');
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  const workbench = await launchWorkbench({ folder, isBuilt: true, otherExtensions: [writeProbe()] });
  await sleep(SETTLING_MS);
  return workbench;
}

/**
 * The longest delay of the extension host's thread since the last call, and the longest without the time that it
 * waited for a free core. It throws if the probe is not running.
 */
export function takeLongestBlock({ home }: Workbench): { delayMs: number; blockMs: number } {
  const log = path.join(home, 'blocks.log');
  const lines = readFileSync(log, 'utf8').split('\n');
  writeFileSync(log, '');
  const longest = (column: number): number => Math.max(...lines.map((line) => Number(line.split(' ')[column] ?? 0)));
  return { delayMs: longest(0), blockMs: longest(1) };
}

/** Playwright's own waits look only every half second after a while, which is too coarse to time with. */
export async function appearance(locator: Locator): Promise<void> {
  const deadline = performance.now() + PATIENCE_MS;
  while (
    !(await locator
      .first()
      .isVisible()
      .catch(() => false))
  ) {
    if (performance.now() > deadline) throw new Error(`${String(locator)} never appeared.`);
    await sleep(POLL_MS);
  }
}

/** Opens a file as a user does, and returns the time from the click in Quick Open until `text` can be read. */
export async function timeOpening(workbench: Workbench, file: string, text: string): Promise<number> {
  const { page } = workbench;
  await page.evaluate(() => addEventListener('click', () => performance.mark('chosen'), { capture: true, once: true }));
  await Promise.all([workbench.openFile(file), appearance(workbench.inspector().getByRole('feed').getByText(text))]);
  return page.evaluate(() => performance.now() - (performance.getEntriesByName('chosen').at(-1)?.startTime ?? NaN));
}

export async function loaded(workbench: Workbench): Promise<void> {
  const progress = workbench.inspector().getByRole('progressbar', { name: 'Reading the trace' });
  await expect(progress).toBeHidden({ timeout: PATIENCE_MS });
}

/** Returns once the trace's worker, which lingers for a second, has gone. */
export async function closeTrace(workbench: Workbench): Promise<void> {
  await workbench.closeAllEditors();
  await sleep(2000);
}

export function framesASecond(feed: Locator): Promise<number> {
  return feed.evaluate(async (list, { ms, pixelsASecond }) => {
    const start = await new Promise(requestAnimationFrame);
    const from = list.scrollTop;
    let [frames, now] = [0, start];
    for (; now - start < ms; frames++) {
      const before = now;
      now = await new Promise(requestAnimationFrame);
      list.scrollTop += ((now - before) * pixelsASecond) / 1000;
    }
    if (list.scrollTop === from) throw new Error('The list did not scroll.');
    return (frames * 1000) / (now - start);
  }, SCROLL);
}
