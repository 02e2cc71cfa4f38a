// Every run of a file in turn, without reading the file again for each.
import { Trace } from '../model/trace';
import type { Finding } from '../rules/finding';
import { runInSlices } from '../slices';
import type { Input } from '../source/storage';
import { Inspection } from '../views/inspection';
import type { Loader } from './loader';
import { checkTrace, pricedLoader, type ReadOptions, readTrace } from './read-trace';

/** Even an empty index takes some kilobytes, so a file with more runs is read in several passes. */
const RUNS_PER_PASS = 10_000;

function* untilSecondRun(loader: Loader): Iterable<void> {
  for (const step of loader.read()) {
    if (loader.trace.runs.size > 1) return;
    yield step;
  }
}

/** Gives the runs from number `first` on an index each. The others map to null. */
function setApart(file: Trace, first: number): Map<string, Trace | null> {
  const runs = new Map<string, Trace | null>();
  file.apart = (id) => {
    if (!runs.has(id)) {
      const isDue = runs.size >= first && runs.size < first + RUNS_PER_PASS;
      runs.set(id, isDue ? new Trace(file.format, file.formatLabel, { ...file.traits }, id) : null);
    }
    return runs.get(id) ?? null;
  };
  return runs;
}

/** What holds for the whole file holds for each of its runs, as it does when one is picked. */
function inherit(run: Trace, file: Trace): void {
  const declared = file.runs.get(run.traceId ?? '');
  if (declared) run.declareRun(declared);
  run.files.push(...file.files);
  run.ownPrices = file.ownPrices;
  run.title ??= file.title;
  run.usageIsLowerBound ||= file.usageIsLowerBound;
  for (const damage of file.damage) run.damage.push(damage);
  for (const [source, tail] of file.tails) run.tails.set(source, tail);
  for (const unread of file.facts.saw.unread) run.facts.saw.unread.push(unread);
}

function withFindings({ trace, check }: Inspection, more: readonly Finding[]): Inspection {
  const identityOf = ({ rule, ref }: Finding): string => `${rule} ${ref.start} ${ref.path.keys().join()}`;
  const known = new Set(check.findings.map(identityOf));
  const findings = [...check.findings, ...more.filter((finding) => !known.has(identityOf(finding)))];
  return new Inspection(trace, { ...check, findings });
}

async function* runsApart(input: Input, options: ReadOptions): AsyncIterable<Inspection> {
  for (let [first, total] = [0, 1]; first < total; first += RUNS_PER_PASS) {
    const loader = pricedLoader(input, options);
    const runs = setApart(loader.trace, first);
    try {
      await runInSlices(loader.read(), options.signal);
      total = runs.size;
      const { judgements } = (await checkTrace(loader, options)).check;
      const ofFile = judgements.flatMap(({ source, findings }) => (source === 'rule' ? findings : []));
      for (const [traceId, trace] of runs) {
        runs.delete(traceId);
        if (!trace) continue;
        // Only a reading of its own follows a run's links to other files.
        if (trace.links.length > 0) yield* oneRun(input, { ...options, traceId });
        else {
          inherit(trace, loader.trace);
          yield withFindings(await checkTrace({ trace, release: () => undefined }, options), ofFile);
        }
      }
    } finally {
      loader.release();
    }
  }
}

async function* oneRun(input: Input, options: ReadOptions): AsyncIterable<Inspection> {
  const loaded = await readTrace(input, options);
  try {
    yield await checkTrace(loaded, options);
  } finally {
    loaded.release();
  }
}

/** Each run is checked, and its texts can be read until the next is asked for. It throws as `readTrace` does. */
export async function* eachRun(input: Input, options: ReadOptions = {}): AsyncIterable<Inspection> {
  const loader = pricedLoader(input, options);
  try {
    await runInSlices(untilSecondRun(loader), options.signal);
    if (loader.trace.runs.size <= 1) {
      yield await checkTrace(loader, options);
      return;
    }
  } finally {
    loader.release();
  }
  yield* runsApart(input, options);
}
