import { describe, expect, it } from 'vitest';
import type { Excerpt } from '../../../src/core/views/types';
import { abridged, extended } from '../../../src/webview/text/excerpts';

const LOG = Array.from({ length: 500 }, (_, line) => `line ${line}`).join('\n');
const whole = (head: string): Excerpt => ({ head, tail: '', omitted: 0, images: 0 });
const CUT: Excerpt = { head: LOG.slice(0, 900), tail: LOG.slice(-300), omitted: LOG.length - 1200, images: 0 };
const lengthOf = ({ head, omitted, tail }: Excerpt): number => head.length + omitted + tail.length;

describe('abridged', () => {
  it('leaves a short text whole', () => {
    expect(abridged(whole('a\nb'))).toEqual(whole('a\nb'));
  });

  it.each([whole(LOG), CUT])('keeps the first and last lines, and counts the rest', (excerpt) => {
    const short = abridged(excerpt);
    expect(short.head).toMatch(/^line 0\n[^]*line 13$/);
    expect(short.tail).toMatch(/^line 494\n[^]*line 499$/);
    expect(lengthOf(short)).toBe(LOG.length);
  });

  it('cuts one long line', () => {
    const short = abridged(whole('x'.repeat(9_000)));
    expect(short.omitted).toBeGreaterThan(6_000);
    expect(lengthOf(short)).toBe(9_000);
  });
});

describe('extended', () => {
  it.each([LOG.length, LOG.length - 100])('repeats nothing when a page of %i reaches into the tail', (length) => {
    expect(extended(CUT, { text: LOG.slice(0, length), total: LOG.length })).toEqual(whole(LOG));
  });

  it('keeps the tail after a shorter page', () => {
    const longer = extended(CUT, { text: LOG.slice(0, 2_000), total: LOG.length });
    expect(longer).toMatchObject({ tail: CUT.tail, omitted: LOG.length - 2_300 });
  });
});
