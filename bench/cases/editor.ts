import { setTimeout as sleep } from 'node:timers/promises';
import type { Locator } from '@playwright/test';
import type { Workbench } from '../../test/support/vscode/workbench';
import { Appender } from '../appender';
import { appearance, closeTrace, framesASecond, launchEditor, loaded, takeLongestBlock, timeOpening } from '../editor';
import { borrowed, type FileName, generated } from '../files';
import { FIRST_PROMPT } from '../generators/claude-code';
import { Random } from '../generators/random';
import { median, medianRatio, timed } from '../measure';
import { duration, type Row, times } from '../table';

const OPENINGS = 5;
const APPENDS = 7;
const JUMPS = 20;
const STEPS = 250_000;
const MAX_NODES = 3000;

async function firstScreen(workbench: Workbench): Promise<Row> {
  const [small, large]: [number[], number[]] = [[], []];
  const open = async (name: FileName): Promise<number> => {
    const ms = await timeOpening(workbench, generated(name), FIRST_PROMPT);
    await closeTrace(workbench);
    return ms;
  };
  for (let count = 0; count < OPENINGS; count++) {
    small.push(await open('claude-150kb.jsonl'));
    large.push(await open('claude-1gb.jsonl'));
  }
  const ratio = medianRatio(large, small);
  return {
    name: 'First readable screen, 1 GB against 150 KB',
    measured: `${times(ratio)} (${duration(median(large))} against ${duration(median(small))})`,
    target: { text: '2×', isMet: ratio <= 2 },
  };
}

function timeAppends(workbench: Workbench, name: FileName): Promise<number[]> {
  return borrowed(name, async (file) => {
    await timeOpening(workbench, file, FIRST_PROMPT);
    await loaded(workbench);
    const feed = workbench.inspector().getByRole('feed');
    await feed.getByText(FIRST_PROMPT).click();
    await workbench.page.keyboard.press('End');
    const appender = new Appender(file);
    const delays: number[] = [];
    for (let count = 0; count < APPENDS; count++) {
      // Out of step with the poll that backs the file watcher.
      await sleep(600 + count * 57);
      delays.push(await timed(() => appearance(feed.getByText(appender.call()))));
      appender.result();
    }
    await closeTrace(workbench);
    return delays;
  });
}

async function appendedRecord(workbench: Workbench): Promise<Row> {
  const small = await timeAppends(workbench, 'claude-150kb.jsonl');
  const large = await timeAppends(workbench, 'claude-1gb.jsonl');
  const slowest = Math.max(...large);
  return {
    name: 'An appended record on screen, 1 GB against 150 KB',
    measured: `${duration(median(large))} against ${duration(median(small))}; at most ${duration(slowest)}`,
    target: { text: '1 s', isMet: slowest <= 1000 },
  };
}

/** Timed inside the page, from the slider's event to the frame that has the call in view. */
function timeJump(slider: Locator, step: number): Promise<{ ms: number; nodes: number }> {
  return slider.evaluate(async (input, wanted) => {
    const start = performance.now();
    // React ignores a value that is assigned in the plain way.
    Reflect.set(HTMLInputElement.prototype, 'value', String(1 + wanted * 2), input);
    input.dispatchEvent(new Event('input', { bubbles: true }));
    while (performance.now() - start < 10_000) {
      await new Promise(requestAnimationFrame);
      const call = document.querySelector(`[aria-label^="Bash echo ${wanted},"]`);
      const top = call?.checkVisibility({ visibilityProperty: true }) ? call.getBoundingClientRect().top : -1;
      if (top >= 0 && top < innerHeight)
        return { ms: performance.now() - start, nodes: document.querySelectorAll('*').length };
    }
    throw new Error(`The jump to step ${wanted} never arrived.`);
  }, step);
}

async function* jumps(workbench: Workbench): AsyncIterable<Row> {
  await timeOpening(workbench, generated('steps-250000.jsonl'), 'Count.');
  await loaded(workbench);
  const inspector = workbench.inspector();
  const slider = inspector.getByRole('slider', { name: 'Position in the transcript' });
  const random = new Random(0x5eed);
  const results = [];
  for (let count = 0; count < JUMPS; count++) {
    await sleep(200);
    results.push(await timeJump(slider, random.between(0, STEPS - 1000)));
  }
  const delays = results.map(({ ms }) => ms);
  const [slowest, nodes] = [Math.max(...delays), Math.max(...results.map((result) => result.nodes))];
  yield {
    name: 'Jump to any of 500,000 events',
    measured: `${duration(median(delays))}; at most ${duration(slowest)} and ${nodes} DOM nodes`,
    target: { text: `200 ms; ${MAX_NODES} nodes`, isMet: slowest <= 200 && nodes <= MAX_NODES },
  };
  const rate = await framesASecond(inspector.getByRole('feed'));
  yield { name: 'Scrolling among 500,000 events', measured: `${rate.toFixed(0)} frames a second` };
  await closeTrace(workbench);
}

export async function* editor(): AsyncIterable<Row> {
  for (const name of ['claude-150kb.jsonl', 'claude-1gb.jsonl', 'steps-250000.jsonl'] as const) generated(name);
  const workbench = await launchEditor();
  try {
    // The first file also starts VS Code's JSON support, and fills the browser's cache.
    await timeOpening(workbench, generated('claude-150kb.jsonl'), FIRST_PROMPT);
    await closeTrace(workbench);
    takeLongestBlock(workbench);
    yield await firstScreen(workbench);
    yield await appendedRecord(workbench);
    yield* jumps(workbench);
    const { blockMs, delayMs } = takeLongestBlock(workbench);
    yield {
      name: "Longest block of the extension host's thread in all this",
      measured: `${duration(blockMs)}; ${duration(delayMs)} with its wait for a free core`,
      target: { text: '50 ms', isMet: blockMs <= 50 },
    };
  } finally {
    await workbench.close();
  }
}
