import type { Trace } from '../model/trace';
import type { Run } from '../model/run';

/** The run that was picked, or the file's only one. */
export function shownRun({ runs, traceId }: Trace): Run | null {
  return (traceId === null ? runs.size === 1 && runs.values().next().value : runs.get(traceId)) || null;
}

function matches({ id, label, metadata = [] }: Run, words: readonly string[]): boolean {
  const text = [id, label, ...metadata.map(({ value }) => value)].join('\n').toLowerCase();
  return words.every((word) => text.includes(word));
}

/** The runs that have every word of `text` in their id, label or metadata. */
export function runsPage(
  trace: Trace,
  { text, offset, limit }: { text: string; offset: number; limit: number },
): { total: number; runs: Run[] } {
  const words = text.toLowerCase().match(/\S+/g);
  const found = [...trace.runs.values()].filter((run) => !words || matches(run, words));
  return { total: found.length, runs: found.slice(offset, offset + limit) };
}
