import { Appender } from '../appender';
import { borrowed, type FileName, generated } from '../files';
import { median, medianRatio, timed } from '../measure';
import { duration, type Row, times } from '../table';
import { inWorker, type Opened } from '../worker';

const APPENDS = 40;
/** The large log is 6,000 times the size of the small one. */
const MAX_APPEND_RATIO = 3;
const PAGE = 50;

/** What the transcript, the header, both trees and Problems ask after each change. Returns the count of rows. */
async function askAsTheViewsDo({ query }: Opened): Promise<number> {
  const view = { expanded: [] };
  const { total } = await query('rows', { view, offset: 0, limit: 0 });
  await query('rows', { view, offset: Math.max(0, total - PAGE), limit: PAGE });
  await query('header', {});
  await query('findings', { offset: 0, limit: PAGE, order: 'severity' });
  await query('invariants', {});
  await query('tree', { options: { groupBy: 'round', sortBy: 'order', failuresOnly: false }, key: null });
  return total;
}

function appendCost(name: FileName): Promise<number> {
  return borrowed(name, (file) =>
    inWorker(file, async (trace) => {
      const appender = new Appender(file);
      const rowsBefore = await askAsTheViewsDo(trace);
      const costs: number[] = [];
      for (let count = 0; count < APPENDS; count++) {
        if (count % 2 === 0) appender.call();
        else appender.result();
        costs.push(await timed(() => trace.refresh().then(() => askAsTheViewsDo(trace))));
      }
      if ((await askAsTheViewsDo(trace)) !== rowsBefore + APPENDS) throw new Error('Appended records were not read.');
      return median(costs);
    }),
  );
}

export async function* append(): AsyncIterable<Row> {
  const smallMs = await appendCost('claude-150kb.jsonl');
  const largeMs = await appendCost('claude-1gb.jsonl');
  yield {
    name: "Worker's cost of one appended record, 1 GB against 150 KB",
    measured: `${times(largeMs / smallMs)} (${duration(largeMs)} against ${duration(smallMs)})`,
    target: { text: `${MAX_APPEND_RATIO}×`, isMet: largeMs <= smallMs * MAX_APPEND_RATIO },
  };
}

export async function* search(): AsyncIterable<Row> {
  const openings: number[] = [];
  const searches: number[] = [];
  for (const text of ['missing timeout', 'retry session', 'before because', 'server client', 'cache index']) {
    await inWorker(generated('claude-100mb.jsonl'), async ({ openMs, query }) => {
      openings.push(openMs);
      const searchMs = await timed(async () => {
        const { total } = await query('search', { pattern: { text, isRegex: false, matchCase: false }, index: 0 });
        if (total === 0) throw new Error(`"${text}" was not found.`);
      });
      searches.push(searchMs);
    });
  }
  const ratio = medianRatio(searches, openings);
  yield {
    name: 'Search of a 100 MB log, against opening it',
    measured: `${times(ratio)} (${duration(median(searches))} against ${duration(median(openings))})`,
    target: { text: '1×', isMet: ratio <= 1 },
  };
}

async function againstOpening(what: string, ask: (trace: Opened) => Promise<unknown>): Promise<Row> {
  const openings: number[] = [];
  const answers: number[] = [];
  for (let count = 0; count < 5; count++) {
    await inWorker(generated('claude-100mb.jsonl'), async (trace) => {
      openings.push(trace.openMs);
      answers.push(await timed(() => ask(trace)));
    });
  }
  const ratio = medianRatio(answers, openings);
  return {
    name: `${what} of a 100 MB log, against opening it`,
    measured: `${times(ratio)} (${duration(median(answers))} against ${duration(median(openings))})`,
    target: { text: '1×', isMet: ratio <= 1 },
  };
}

export async function* overview(): AsyncIterable<Row> {
  yield await againstOpening('Overview', ({ query }) => query('overview', {}));
}

export async function* profile(): AsyncIterable<Row> {
  yield await againstOpening('Context profile', async ({ query }) => {
    const { parts } = await query('profile', { limit: PAGE });
    if (!parts.some(({ kind }) => kind === 'result')) throw new Error('No growth was shared among the results.');
  });
  const hoverMs = await borrowed('claude-100mb.jsonl', (file) =>
    inWorker(file, async ({ query, refresh }) => {
      const appender = new Appender(file);
      const id = (await query('profile', { limit: PAGE })).largest[0]?.event ?? 0;
      const costs: number[] = [];
      for (let count = 0; count < 5; count++) {
        appender.call();
        await refresh();
        costs.push(await timed(() => query('hover', { id })));
      }
      return median(costs);
    }),
  );
  yield { name: 'First hover after an append to a 100 MB log', measured: duration(hoverMs) };
}

export async function* ruler(): AsyncIterable<Row> {
  yield await inWorker(generated('claude-100mb.jsonl'), async ({ openMs, query }) => {
    const costs: number[] = [];
    for (let bands = 80; bands < 85; bands++)
      costs.push(await timed(() => query('ruler', { view: { expanded: [] }, bands, layer: 'events' })));
    return {
      name: "Ruler's prompts, failures and findings of a 100 MB log, against opening it",
      measured: `${times(median(costs) / openMs)} (${duration(median(costs))} against ${duration(openMs)})`,
    };
  });
}

export async function* timeline(): AsyncIterable<Row> {
  yield await inWorker(generated('steps-50000.jsonl'), async ({ query }) => {
    const view = async (window: { fromMs: number; toMs: number } | null): Promise<number> => {
      await query('lanes', { window, pixels: 1400 });
      return (await query('spans', { window, offset: 0, limit: PAGE })).total;
    };
    const firstMs = await timed(() => query('timeline', {}).then(() => view(null)));
    const spans = await view(null);
    const { durationMs } = (await query('header', {})).summary;
    const zooms: number[] = [];
    for (let step = 1; step <= 15; step++)
      zooms.push(await timed(() => view({ fromMs: 0, toMs: (durationMs ?? 0) * 0.8 ** step })));
    return {
      name: `Timeline queries, ${spans.toLocaleString('en')} spans`,
      measured: `${duration(firstMs)} at first; ${duration(median(zooms))} a zoom`,
    };
  });
}
