import { headOf, tailOf } from '../display/text';
import { readableOf } from '../model/content';
import type { Excerpt } from './types';

/** Prose is read from its start; a tool's output often ends with what matters. */
export const PROSE = { head: 12_000, tail: 0 };
export const TAIL_CHARS = 4000;
const OUTPUT = { head: 12_000, tail: TAIL_CHARS };
export const BRIEF = { head: 2000, tail: 0 };

export function excerptOf(value: unknown, size = OUTPUT): Excerpt {
  const { text, images } = readableOf(value);
  if (text.length <= size.head + size.tail) return { head: text, tail: '', omitted: 0, images: images.length };
  const head = headOf(text, size.head);
  const tail = size.tail ? tailOf(text, size.tail) : '';
  return { head, tail, omitted: text.length - head.length - tail.length, images: images.length };
}

/** Messages to the webview are serialised on the extension host's thread, so they stay near this size. */
export const MESSAGE_CHARS = 100_000;

/** The first items that fit in one message, and always one. */
export function fitMessage<T>(items: Iterable<T>, sizeOf = (item: T): number => JSON.stringify(item).length): T[] {
  const fitted: T[] = [];
  let size = 0;
  for (const item of items) {
    fitted.push(item);
    size += sizeOf(item);
    if (size > MESSAGE_CHARS) break;
  }
  return fitted;
}
