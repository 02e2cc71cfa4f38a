import { describe, expect, test } from 'vitest';
import type { Axis } from '../../../src/core/rendering/time-scale';
import { ROW_PX, RowScroll } from '../../../src/webview/controls/row-scroll';
import { formatTick, rulerOf } from '../../../src/webview/timeline/ticks';
import { Viewport } from '../../../src/webview/timeline/viewport';

const plain: Axis = { fromMs: 0, toMs: 1000, gaps: [], gapWidthMs: 0 };
const squeezed: Axis = {
  fromMs: 0,
  toMs: 3_650_000,
  gaps: [{ fromMs: 46_000, toMs: 3_600_000, isWait: true }],
  gapWidthMs: 4000,
};

describe('the viewport', () => {
  test('zooms around its anchor, and back out to the whole run', () => {
    const window = new Viewport(plain, null).zoomed(4, 0.2);
    expect(window).toEqual({ fromMs: 150, toMs: 400 });
    expect(new Viewport(plain, window).shareOf(200)).toBe(0.2);
    expect(new Viewport(plain, window).zoomed(1 / 4, 0.9)).toBeNull();
  });

  test('stops at the ends, and at a few milliseconds', () => {
    const viewport = new Viewport(plain, { fromMs: 700, toMs: 900 });
    expect(viewport.panned(5)).toEqual({ fromMs: 800, toMs: 1000 });
    expect(viewport.panned(-5)).toEqual({ fromMs: 0, toMs: 200 });
    expect(viewport.zoomed(1e9)).toEqual({ fromMs: 798, toMs: 802 });
  });

  test('cuts a bar to the screen', () => {
    const viewport = new Viewport(plain, { fromMs: 200, toMs: 400 });
    expect(viewport.place({ fromMs: 0, toMs: 250 })).toEqual({ left: 0, width: 0.25 });
    expect(viewport.place({ fromMs: 401, toMs: 500 })).toBeNull();
  });

  test('keeps its window as the run grows, and drops one that a shorter run no longer has', () => {
    const window = { fromMs: 200, toMs: 400 };
    expect(new Viewport(squeezed, window).window).toEqual(window);
    expect(new Viewport({ ...plain, toMs: 100 }, window).window).toBeNull();
  });
});

test('the ruler tells real time on both sides of a gap, and none inside it', () => {
  const { ticks, gaps } = rulerOf(new Viewport(squeezed, null), 500);
  expect(gaps).toMatchObject([{ left: 0.46, isLabelled: true }]);
  expect(ticks).toEqual([
    { share: 0, label: '0:00:00' },
    { share: 0.15, label: '0:00:15' },
    { share: 0.65, label: '1:00:15' },
    { share: 0.8, label: '1:00:30' },
    { share: 0.95, label: '1:00:45' },
  ]);
});

test.each([
  [200, 100, 900, '200 ms'],
  [1500, 500, 4000, '1.5 s'],
  [723_450, 50, 724_000, '12:03.45'],
])('a tick at %d ms with a step of %d ms', (ms, step, end, label) => {
  expect(formatTick(ms, step, end)).toBe(label);
});

test('the last of a million rows can be scrolled to, in a box that a browser can lay out', () => {
  const scroll = new RowScroll(1_000_000, 480);
  expect(scroll.heightPx).toBeLessThan(8_000_000);
  const firstRow = scroll.firstRowAt(scroll.heightPx - 480);
  expect(firstRow).toBe(scroll.showing(999_999, 0));
  expect(scroll.topOf(999_999, firstRow) + ROW_PX).toBe(scroll.heightPx);
});
