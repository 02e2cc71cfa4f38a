import { setTimeout as sleep } from 'node:timers/promises';
import type { Locator } from '@playwright/test';
import type { Workbench } from '../../test/support/vscode/workbench';
import { Appender } from '../appender';
import { appearance, closeTrace, framesASecond, launchEditor, loaded, takeLongestBlock, timeOpening } from '../editor';
import { borrowed, type FileName, generated } from '../files';
import { FIRST_PROMPT } from '../generators/claude-code';
import { Random } from '../generators/random';
import { median, timed } from '../measure';
import { duration, type Row, times } from '../table';

const OPENINGS = 5;
const APPENDS = 7;
const JUMPS = 20;
const STEPS = 250_000;
const MAX_NODES = 3000;
const SWEEPS = 5;

/** A median with its range: "41 ms (30 ms to 77 ms)". */
function spread(values: readonly number[], show: (value: number) => string): string {
  return `${show(median(values))} (${show(Math.min(...values))} to ${show(Math.max(...values))})`;
}

async function frameRate(name: string, measure: () => Promise<number>): Promise<Row> {
  const rates: number[] = [];
  for (let count = 0; count < SWEEPS; count++) rates.push(await measure());
  return { name, measured: `${spread(rates, (rate) => rate.toFixed(0))} frames a second` };
}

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
  const ratios = large.map((ms, index) => ms / (small[index] ?? NaN));
  return {
    name: 'First readable screen, 1 GB against 150 KB',
    measured: `${spread(ratios, times)}; ${duration(median(large))} against ${duration(median(small))}`,
    target: { text: '2×', isMet: median(ratios) <= 2 },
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
    measured: `${spread(large, duration)} against ${spread(small, duration)}`,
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
    measured: `${spread(delays, duration)}; at most ${nodes} DOM nodes`,
    target: { text: `200 ms; ${MAX_NODES} nodes`, isMet: slowest <= 200 && nodes <= MAX_NODES },
  };
  yield await frameRate('Scrolling among 500,000 events', () => framesASecond(inspector.getByRole('feed')));
  await closeTrace(workbench);
}

/** Turns the wheel over the lanes in every frame: a second of zooming in, one of panning, and one of zooming out. */
function sweepLanes(lanes: Locator): Promise<number> {
  return lanes.evaluate(async (area) => {
    const { left, width } = area.getBoundingClientRect();
    const start = await new Promise(requestAnimationFrame);
    let [frames, now] = [0, start];
    for (const [across, down] of [
      [0, -2],
      [2, 0],
      [0, 2],
    ] as const) {
      if (across && !area.hasAttribute('data-zoomed')) throw new Error('The timeline did not zoom.');
      for (const end = now + 1000; now < end; frames++) {
        const before = now;
        now = await new Promise(requestAnimationFrame);
        const deltas = { deltaX: across * (now - before), deltaY: down * (now - before) };
        const turn = { ...deltas, clientX: left + width / 2, ctrlKey: true, bubbles: true, cancelable: true };
        area.dispatchEvent(new WheelEvent('wheel', turn));
      }
    }
    return (frames * 1000) / (now - start);
  });
}

async function timelineFrames(workbench: Workbench): Promise<Row> {
  await timeOpening(workbench, generated('steps-50000.jsonl'), 'Count.');
  await loaded(workbench);
  const inspector = workbench.inspector();
  await inspector.getByRole('tab', { name: 'Timeline' }).click();
  await appearance(inspector.locator('.lane-bar'));
  const row = await frameRate('Zooming and panning a timeline of 100,000 spans', () =>
    sweepLanes(inspector.locator('.lanes')),
  );
  await closeTrace(workbench);
  return row;
}

export async function* editor(): AsyncIterable<Row> {
  for (const name of ['claude-150kb.jsonl', 'claude-1gb.jsonl', 'steps-50000.jsonl', 'steps-250000.jsonl'] as const)
    generated(name);
  const workbench = await launchEditor();
  try {
    // The first file also starts VS Code's JSON support, and fills the browser's cache.
    await timeOpening(workbench, generated('claude-150kb.jsonl'), FIRST_PROMPT);
    await closeTrace(workbench);
    takeLongestBlock(workbench);
    yield await firstScreen(workbench);
    yield await appendedRecord(workbench);
    yield* jumps(workbench);
    yield await timelineFrames(workbench);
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
