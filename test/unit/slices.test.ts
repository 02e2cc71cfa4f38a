import { setImmediate as nextTurn } from 'node:timers/promises';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { expectDrawing, expectPage, makeWayForPage, runInBackground, runInSlices } from '../../src/core/slices';

/** The clock moves only with the work. It starts each test after any earlier drawing. */
let now = performance.now();
let order: string[];

beforeEach(() => {
  now += 10_000;
  order = [];
  vi.spyOn(performance, 'now').mockImplementation(() => now);
});
afterEach(() => vi.restoreAllMocks());

function* steps(name: string, count: number, stepMs: number): Iterable<void> {
  for (let step = 0; step < count; step++) {
    order.push(name);
    yield void (now += stepMs);
  }
}

test('a short background pass does not wait for rows to be drawn', async () => {
  expectDrawing();
  await Promise.all([runInBackground(steps('background', 2, 10)), runInSlices(steps('asked', 2, 10))]);
  expect(order).toEqual(['background', 'asked', 'background', 'asked']);
});

test('a long one lets other work go first while rows are drawn, and then goes on', async () => {
  expectDrawing();
  await Promise.all([runInBackground(steps('background', 2, 110)), runInSlices(steps('asked', 2, 110))]);
  expect(order).toEqual(['background', 'asked', 'asked', 'background']);
});

test('it comes to its end although rows are asked for without a break', async () => {
  function* whileDrawing(): Generator<void, string> {
    for (const step of steps('background', 2, 110)) {
      expectDrawing();
      yield step;
    }
    return 'done';
  }
  expect(await runInBackground(whileDrawing())).toBe('done');
});

async function makesWay(): Promise<boolean> {
  return Promise.race([makeWayForPage().then(() => false), nextTurn(true)]);
}

test('a reading makes way for a starting page only where cores are scarce', async () => {
  expectPage(4);
  expect(await makesWay()).toBe(false);
  expectPage(2);
  expect(await makesWay()).toBe(true);
});

test('it goes on once the first rows are drawn, and rows that follow do not stop it again', async () => {
  expectPage(2);
  expectDrawing();
  now += 400;
  expectDrawing();
  expect(await makesWay()).toBe(false);
});

test('it goes on if the page never asks for rows', async () => {
  expectPage(2);
  now += 1100;
  expect(await makesWay()).toBe(false);
});
