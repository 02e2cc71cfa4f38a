import { expect, it } from 'vitest';
import { Bookmarks } from '../../../src/core/analysis/bookmarks';
import { positionOf } from '../../../src/core/analysis/location';
import type { Trace } from '../../../src/core/model/trace';
import { loadTrace } from '../../../src/core/session/loader';
import { checkpoint, LOG_START, logTurn, STEPS } from '../../support/editor-runs';
import { formatSamples, sampleText } from '../../support/traces';

const traceOf = (text: string): Trace => loadTrace({ path: 'run', bytes: Buffer.from(text) });

/** The line in `after` of the last event that starts on `line` in `before`, or null if it is gone. */
function lineAfter(before: string, line: number, after: string): number | null {
  const [old, next] = [traceOf(before), traceOf(after)];
  const event = old.events.findLast((each) => positionOf(each).line === line)!;
  const found = new Bookmarks(next).find(new Bookmarks(old).of(event));
  return found && positionOf(next.events[found.id]!).line;
}

const turns = (...numbers: number[]): string => LOG_START + numbers.map((turn) => logTurn(turn, 'ls')).join('');
const chat = (...texts: string[]): string =>
  `[\n${texts.map((content, index) => JSON.stringify({ role: index % 2 ? 'assistant' : 'user', content })).join(',\n')}\n]`;

it.each(formatSamples())('finds every event of %s again when all its offsets have moved', (name) => {
  const [old, next] = [traceOf(sampleText(name)), traceOf(`\n\n${sampleText(name)}`)];
  const [marks, again] = [new Bookmarks(old), new Bookmarks(next)];
  expect(old.events.map((event) => again.find(marks.of(event))?.id)).toEqual(old.events.map(({ id }) => id));
});

it.each([
  ['lines are added above it', turns(2, 3), 4, turns(1, 2, 3), 6],
  ['lines are removed above it', turns(1, 2, 3), 6, turns(3), 2],
  ['it is edited and moved at once', turns(2, 3), 4, turns(1, 2) + logTurn(3, 'pwd'), 6],
  ['it is deleted, and its like takes its place', turns(1, 2, 3), 4, turns(1, 3), null],
  ['it has no id or time, and is edited', chat('a', 'b', 'c', 'd'), 4, chat('a', 'b', 'changed', 'd'), 4],
  ['its twin takes its old id', chat('go', 'a', 'go', 'b'), 4, chat('hi', 'x', 'go', 'a', 'go', 'b'), 6],
  ['the file holds another run', chat('a', 'b', 'c', 'd'), 4, chat('w', 'x', 'y', 'z'), null],
])('follows an event when %s', (_, before, line, after, expected) => {
  expect(lineAfter(before, line, after)).toBe(expected);
});

it('follows a call into a checkpoint that is saved in another layout', () => {
  const [old, next] = [traceOf(checkpoint(STEPS)), traceOf(checkpoint([...STEPS, STEPS[0]!], 0))];
  const found = new Bookmarks(next).find(new Bookmarks(old).of(old.calls[1]!));
  expect(found?.id).toBe(next.calls[1]!.id);
});
