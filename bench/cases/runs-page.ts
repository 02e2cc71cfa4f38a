// The Runs page: its cache of rows, and its table of very many.
import { appendFileSync, mkdtempSync, rmSync, statSync, truncateSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { root } from '../../scripts/lib/checkout';
import { WorkerClient } from '../../src/extension/worker/client';
import { type Webview, withWebview } from '../../test/support/browser';
import { AGENT, CHAT, span, spent } from '../../test/support/spans';
import { appearance, framesASecond } from '../editor';
import { Random } from '../generators/random';
import { median, timed } from '../measure';
import { duration, range, type Row, times } from '../table';
import { manyTraces, TRACES } from './many';

const WORKER = join(root, 'dist', 'worker.js');
const ROWS = 100_000;
const JUMPS = 20;
const MODELS = ['gpt-4o', 'gpt-4o-mini', 'claude-sonnet-4-5'];

/** From the start of a page's worker until every row is folded. */
async function timeOpening(folder: string, cacheFolder: string): Promise<{ ms: number; opened: number }> {
  const start = performance.now();
  const worker = new WorkerClient(WORKER);
  try {
    const cache = { folder: cacheFolder, source: folder, build: '' };
    const opened = await worker.call('readRuns', {
      from: { paths: [folder] },
      settings: {},
      threadScript: WORKER,
      cache,
    });
    return { ms: performance.now() - start, opened };
  } finally {
    worker.dispose();
  }
}

async function openTwice(folder: string): Promise<{ firstMs: number; ms: number; opened: number }> {
  const grown = join(folder, 'project-0', '0.jsonl');
  const { size } = statSync(grown);
  const cacheFolder = mkdtempSync(join(tmpdir(), 'agent-trace-bench-'));
  try {
    const first = await timeOpening(folder, cacheFolder);
    appendFileSync(grown, '\n');
    return { firstMs: first.ms, ...(await timeOpening(folder, cacheFolder)) };
  } finally {
    truncateSync(grown, size);
    rmSync(cacheFolder, { recursive: true });
  }
}

export async function* runsCache(): AsyncIterable<Row> {
  const folder = manyTraces();
  const pairs = [await openTwice(folder), await openTwice(folder), await openTwice(folder)];
  const ratios = pairs.map(({ ms, firstMs }) => ms / firstMs);
  const timeOf = (side: 'ms' | 'firstMs'): string => duration(median(pairs.map((pair) => pair[side])));
  const opened = Math.max(...pairs.map((pair) => pair.opened));
  yield {
    name: `Opening ${TRACES.toLocaleString('en')} runs again after one has grown, against the first time`,
    measured: `${times(median(ratios))} (${range(ratios, times)}; ${timeOf('ms')} against ${timeOf('firstMs')}); ${opened} read`,
    target: { text: '0.1×; 1 read', isMet: median(ratios) <= 0.1 && opened === 1 },
  };
}

/** An export of spans whose runs differ in time and cost, so that the plot is full. */
function manyRuns(): string {
  const random = new Random(0x5eed);
  const runOf = (index: number): string => {
    const during: [number, number] = [index * 1000, index * 1000 + Math.round(10 ** (2 + 4 * random.next()))];
    const usage = { ...spent(Math.round(10 ** (1 + 4 * random.next()))), 'gen_ai.usage.input_tokens': 100 };
    const chat = { ...CHAT, ...usage, 'gen_ai.request.model': random.pick(MODELS) };
    const spans = [span(`a${index}`, '', during, AGENT), span(`b${index}`, `a${index}`, during, chat)];
    return spans.map((each) => `${JSON.stringify({ ...each, trace_id: `f${index}` })}\n`).join('');
  };
  return Array.from({ length: ROWS }, (_, index) => runOf(index)).join('');
}

async function measureTable(webview: Webview): Promise<Row[]> {
  const { page } = webview;
  const table = page.getByRole('treegrid');
  await webview.showRuns([webview.writeFile('spans.jsonl', manyRuns())]);
  await table.and(page.locator(`[aria-rowcount="${ROWS + 1}"]`)).waitFor({ timeout: 300_000 });
  await page.locator('.dots').waitFor();
  await sleep(2000);
  const rates = [await framesASecond(table), await framesASecond(table), await framesASecond(table)];

  const jumps: number[] = [];
  for (let count = 1; count <= JUMPS; count++) {
    const share = ((count * 7) % JUMPS) / JUMPS;
    const jump = table.evaluate(async (list, to) => {
      const start = performance.now();
      const { left, top, height } = list.getBoundingClientRect();
      list.scrollTop = list.scrollHeight * to;
      do await new Promise(requestAnimationFrame);
      while (!document.elementFromPoint(left + 100, top + height / 2)?.closest('.run-line'));
      return performance.now() - start;
    }, share);
    jumps.push(await jump);
  }

  const first = table.locator('[aria-rowindex="2"]');
  await table.evaluate((list) => (list.scrollTop = 0));
  const oldFirst = (await first.textContent()) ?? '';
  const sortMs = await timed(async () => {
    await page.getByRole('button', { name: 'Cost', exact: true }).dispatchEvent('click');
    await appearance(first.filter({ hasNotText: oldFirst }));
  });
  const rows = `${ROWS.toLocaleString('en')} runs`;
  return [
    {
      name: `Scrolling among ${rows}`,
      measured: `${median(rates).toFixed(0)} frames a second (${range(rates, (rate) => rate.toFixed(0))})`,
      target: { text: '50', isMet: median(rates) >= 50 },
    },
    { name: `Jump to any of ${rows}`, measured: `${duration(median(jumps))}; at most ${duration(Math.max(...jumps))}` },
    { name: `Sorting ${rows}`, measured: duration(sortMs) },
  ];
}

export async function* runsTable(): AsyncIterable<Row> {
  let rows: Row[] = [];
  await withWebview(async (webview) => void (rows = await measureTable(webview)));
  yield* rows;
}
