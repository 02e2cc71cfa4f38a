import { appendFileSync, writeFileSync } from 'node:fs';
import { expect, it, onTestFinished } from 'vitest';
import type { Filter } from '../../../src/core/analysis/filter';
import type { QueryName } from '../../../src/core/views';
import type { Row } from '../../../src/core/views/types';
import { OpenTrace } from '../../../src/core/session/open-trace';
import type { InspectorHost, InspectorPage } from '../../../src/protocol/inspector';
import { Peer } from '../../../src/protocol/rpc';
import { Inspector } from '../../../src/webview/state/inspector';
import { RowFeed } from '../../../src/webview/transcript/row-feed';
import { WINDOW_ROWS } from '../../../src/webview/transcript/row-window';
import { channelPair } from '../../support/channels';
import { PROMPT, steps } from '../../support/counting-log';
import { scratchFile } from '../../support/traces';

const NOTES = '{"type":"from-a-newer-release"}\n'.repeat(3);
const WAIT = { timeout: 60_000, interval: 5 };

/** The page's state and feed, wired straight to an open trace. */
async function open(
  log: string,
  beforeRows = (): string => '',
): Promise<{
  inspector: Inspector;
  feed: RowFeed;
  trace: OpenTrace;
  file: string;
  append: (more: string) => Promise<void>;
}> {
  const file = scratchFile(log);
  const [hostEnd, pageEnd] = channelPair();
  const page = new Peer<InspectorPage, Pick<InspectorHost, 'query'>>(hostEnd, {
    async query({ name, params }) {
      const more = name === 'rows' && beforeRows();
      if (more) await append(more);
      return trace.query(name as QueryName, params);
    },
  });
  const trace = new OpenTrace({ path: file }, {}, (state) => page.notify('state', { state, fileName: file }));
  const inspector = new Inspector({ ...pageEnd, restore: () => undefined, save: () => undefined });
  await trace.load();
  const feed = new RowFeed(inspector);
  const stop = feed.start();
  onTestFinished(() => {
    stop();
    trace.close();
  });
  await expect.poll(() => feed.value.total, WAIT).toBeGreaterThan(0);
  const append = (more: string): Promise<void> => {
    appendFileSync(file, more);
    return trace.refresh();
  };
  return { inspector, feed, trace, file, append };
}

const landedOn = ({ value: { rows, landing } }: RowFeed): Row | undefined => rows.get(landing?.index ?? -1);

async function eventOnLine(trace: OpenTrace, line: number): Promise<number> {
  return (await trace.query('eventAt', { line, column: 2 }))!.id;
}

it('moves its window to a far event, and keeps few rows', async () => {
  const { inspector, feed, trace } = await open(PROMPT + steps(0, WINDOW_ROWS));
  inspector.reveal(await eventOnLine(trace, 3 + 2 * 9_000));
  await expect.poll(() => landedOn(feed), WAIT).toMatchObject({ headline: 'echo 9000' });
  const { landing, windowStart, rows } = feed.value;
  expect(windowStart).toBeGreaterThan(0);
  expect(landing!.index - windowStart).toBeLessThan(WINDOW_ROWS);
  expect(rows.size).toBeLessThan(1_000);
});

it('clears the filter and opens the fold that hide a revealed event', async () => {
  const { inspector, feed, trace } = await open(PROMPT + steps(0, 2) + NOTES + steps(2, 4));
  inspector.view.update({ filter: { kinds: ['call'] } });
  await expect.poll(() => feed.value.total, WAIT).toBe(4);

  const id = await eventOnLine(trace, 7);
  inspector.reveal(id);
  await expect.poll(() => landedOn(feed), WAIT).toMatchObject({ id, depth: 1 });
  expect(inspector.view.value).toMatchObject({ filter: null, selected: id });
});

it('holds the top row in place when a fold opens above it', async () => {
  const { inspector, feed } = await open(PROMPT + NOTES + steps(0, 40));
  const fold = [...feed.value.rows.values()].find((row) => row.kind === 'fold')!;
  const top = feed.value.rows.get(20)!;
  feed.scrolled({ first: 20, last: 30, offset: 7, atEnd: false });
  inspector.setExpanded(fold.id, true);
  await expect.poll(() => feed.value.landing, WAIT).toMatchObject({ index: 23, offset: 7 });
  expect(landedOn(feed)?.id).toBe(top.id);
});

it('keeps the selection, the open rows and the top row on their events when lines are added above', async () => {
  const { inspector, feed, trace, file } = await open(PROMPT + steps(10, 12) + NOTES + steps(12, 40));
  const fold = [...feed.value.rows.values()].find((row) => row.kind === 'fold')!;
  const call = await eventOnLine(trace, 2 + 3 + 2 * 10);
  inspector.setExpanded(fold.id, true);
  inspector.reveal(call);
  await expect.poll(() => landedOn(feed), WAIT).toMatchObject({ headline: 'echo 20' });
  feed.scrolled({ first: feed.value.landing!.index + 2, last: 40, offset: 7, atEnd: false });
  feed.settled();
  const marked = new Set([fold.id, call, inspector.view.value.position.id]);
  await expect.poll(() => new Set(inspector.view.value.bookmarks.map(({ id }) => id)), WAIT).toEqual(marked);

  writeFileSync(file, PROMPT + steps(0, 12) + NOTES + steps(12, 40));
  await trace.refresh();
  await expect.poll(() => feed.value.landing, WAIT).toMatchObject({ how: 'top', offset: 7 });
  expect(landedOn(feed)).toMatchObject({ headline: 'echo 21' });
  const moved = await eventOnLine(trace, 2 + 3 + 2 * 20);
  expect(inspector.view.value).toMatchObject({ selected: moved, expanded: [fold.id + moved - call] });
  expect(inspector.view.value.toggles).toEqual({ [`${moved}:open`]: true });
});

it('counts new rows away from the end, and follows them at the end', async () => {
  const { feed, append } = await open(PROMPT + steps(0, 40));
  const { landing, total } = feed.value;
  await append(steps(40, 43));
  await expect.poll(() => feed.value.unseen, WAIT).toBe(6);
  expect(feed.value.landing).toBe(landing);

  feed.scrolled({ first: total! - 10, last: total! + 5, offset: 0, atEnd: true });
  await append(steps(43, 45));
  await expect.poll(() => landedOn(feed), WAIT).toMatchObject({ headline: 'echo 44' });
  expect(feed.value.unseen).toBe(0);
});

it.each([
  ['counts', false],
  ['follows', true],
])('%s rows that are added between its queries', async (_, atEnd) => {
  const pending: string[] = [];
  const { feed, append } = await open(PROMPT + steps(0, 200), () => pending.shift() ?? '');
  const total = feed.value.total!;
  pending.push(...Array.from({ length: 3 }, (_, step) => steps(200 + step, 201 + step)));
  feed.scrolled(
    atEnd ? { first: total - 10, last: total - 1, offset: 0, atEnd } : { first: 150, last: 160, offset: 0, atEnd },
  );
  await expect.poll(() => feed.value.total, WAIT).toBeGreaterThan(total);
  await append(pending.splice(0).join(''));
  await expect.poll(() => feed.value.total, WAIT).toBe(total + 6);
  expect(feed.value.unseen).toBe(atEnd ? 0 : 6);
  expect(feed.value.landing).toMatchObject(atEnd ? { index: total + 5, how: 'end' } : { index: 0 });
});

it.each([
  ['goes on to the real end once the file is read', false, 'echo 299'],
  ['stays where it was if the reader has acted since', true, 'echo 39'],
])('sent to the end while loading, it %s', async (_, hasActed, headline) => {
  const { inspector, feed, append } = await open(PROMPT + steps(0, 40));
  const state = inspector.trace.value.state!;
  inspector.trace.update({ state: { ...state, loading: { doneBytes: 1, totalBytes: 9 } } });
  feed.goTo({ index: feed.value.total! - 1, how: 'end', focus: true });
  await expect.poll(() => landedOn(feed), WAIT).toMatchObject({ headline: 'echo 39' });
  if (hasActed) feed.stay();
  feed.scrolled({ first: 60, last: 80, offset: 0, atEnd: false });
  await append(steps(40, 300));
  await expect.poll(() => feed.value.total, WAIT).toBe(601);
  expect(feed.value.rows.get(feed.indexOf(inspector.view.value.selected)!)).toMatchObject({ headline });
});

it('returns from a filter to the reading position, whatever was selected before', async () => {
  const { inspector, feed } = await open(PROMPT + steps(0, 40));
  inspector.select(2);
  feed.scrolled({ first: 20, last: 30, offset: 7, atEnd: false });
  const totals: [Filter | null, number][] = [
    [{ kinds: ['call'] }, 40],
    [{ failuresOnly: true }, 0],
    [null, 81],
  ];
  for (const [filter, total] of totals) {
    inspector.view.update({ filter });
    await expect.poll(() => feed.value.total, WAIT).toBe(total);
  }
  expect(feed.value.landing).toEqual({ index: 20, how: 'top', offset: 7 });
});

it('returns from a filter to the event picked in it, and opens its parents', async () => {
  const { inspector, feed, trace } = await open(PROMPT + steps(0, 40) + NOTES);
  inspector.view.update({ filter: { kinds: ['note'] } });
  await expect.poll(() => feed.value.total, WAIT).toBe(3);
  const id = await eventOnLine(trace, 83);
  inspector.select(id);
  inspector.view.update({ filter: null });
  await expect.poll(() => landedOn(feed), WAIT).toMatchObject({ id, depth: 1 });
});

it('says so when an event does not exist, and goes on', async () => {
  const { inspector, feed } = await open(PROMPT + steps(0, 2));
  inspector.reveal(999);
  await expect.poll(() => feed.value.error, WAIT).toMatch(/event/);
  inspector.reveal(2);
  await expect.poll(() => landedOn(feed)?.id, WAIT).toBe(2);
  expect(feed.value.error).toBeNull();
});
