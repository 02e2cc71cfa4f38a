import { afterEach, expect, test, vi } from 'vitest';
import { expectDrawing, runInBackground, runInSlices } from '../../src/core/slices';

afterEach(() => vi.restoreAllMocks());

test('a background pass lets other work go first while rows are drawn, and then goes on', async () => {
  // Each step fills a slice, and the clock stands still between them. It starts after any earlier drawing.
  let now = performance.now() + 200;
  vi.spyOn(performance, 'now').mockImplementation(() => now);
  const order: string[] = [];
  function* steps(name: string): Iterable<void> {
    for (let count = 0; count < 2; count++) {
      order.push(name);
      yield void (now += 10);
    }
  }
  expectDrawing();
  await Promise.all([runInBackground(steps('background')), runInSlices(steps('asked'))]);
  expect(order).toEqual(['background', 'asked', 'asked', 'background']);
});
