import fc from 'fast-check';
import { STREAM_DONE } from '../../src/core/source/sse';
import { jsonLines, type Reading } from './traces';

export function sse(events: readonly unknown[]): string {
  return events.map((event) => `data: ${event === STREAM_DONE ? event : JSON.stringify(event)}\n\n`).join('');
}

export const FRAMINGS: [string, (events: readonly unknown[]) => string][] = [
  ['SSE', sse],
  ['JSON Lines', jsonLines],
  ['an array', (events: readonly unknown[]): string => JSON.stringify(events, null, 2)],
];

/** A text full of what is awkward to cut: escapes, emoji and tags. */
export const awkwardText = fc
  .array(fc.constantFrom('a', 'word ', '\n', '"', '\\', '\\u00e9', 'é', '😀', '👩‍💻', '<', '{', '}'), {
    minLength: 1,
    maxLength: 30,
  })
  .map((pieces) => pieces.join(''));

/** Where to cut, in UTF-16 units, so that a cut can fall inside an emoji. */
export const cutPoints = fc.array(fc.nat(), { maxLength: 40 });

export function cut(text: string, points: readonly number[]): string[] {
  const ends = [...points.map((point) => point % (text.length + 1)), text.length].sort((a, b) => a - b);
  return ends.map((end, index) => text.slice(ends[index - 1] ?? 0, end));
}

export function textsOf({ events }: Reading, kind: string): string[] {
  return events.filter((event) => event.kind === kind).map(({ text }) => text);
}

export function callsOf({ events }: Reading): [name: string, input: unknown][] {
  return events.filter(({ kind }) => kind === 'call').map(({ label, input }) => [label, input]);
}

export function statusesOf({ events }: Reading): unknown[] {
  return events.filter(({ kind }) => kind === 'call').map(({ status }) => status);
}
