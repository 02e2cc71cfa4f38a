import { headOf, tailOf } from '../../core/display/text';
import type { Excerpt } from '../../core/views/types';

const HEAD = { lines: 14, chars: 1_600 };
const TAIL = { lines: 6, chars: 600 };
/** Hiding less than this saves no more room than the button to show it takes. */
const SLACK = { lines: 6, chars: 600 };

/** Joins head and tail where nothing lies between them. */
export function joined(excerpt: Excerpt): Excerpt {
  return excerpt.omitted > 0 ? excerpt : { ...excerpt, head: excerpt.head + excerpt.tail, tail: '' };
}

/** The first and last lines of an excerpt, or the excerpt itself when it is short. */
export function abridged(whole: Excerpt): Excerpt {
  const excerpt = joined(whole);
  const { head, tail, omitted } = excerpt;
  const isShort =
    head.length <= HEAD.chars + TAIL.chars + SLACK.chars &&
    head.split('\n').length <= HEAD.lines + TAIL.lines + SLACK.lines;
  if (omitted === 0 && isShort) return excerpt;
  const first = headOf(head, HEAD.chars).split('\n').slice(0, HEAD.lines).join('\n');
  const rest = omitted > 0 ? tail : head.slice(first.length);
  const last = tailOf(rest, TAIL.chars).split('\n').slice(-TAIL.lines).join('\n');
  return {
    ...excerpt,
    head: first,
    tail: last,
    omitted: head.length + omitted + tail.length - first.length - last.length,
  };
}

/** An excerpt whose head is the first page of its whole text. */
export function extended(excerpt: Excerpt, page: { text: string; total: number }): Excerpt {
  const left = page.total - page.text.length;
  const tail = excerpt.tail.slice(Math.max(0, excerpt.tail.length - left));
  return joined({ ...excerpt, head: page.text, tail, omitted: left - tail.length });
}
