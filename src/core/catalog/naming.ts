// What a run is called in a list, and what tells it from another of the same name.
import { firstRequest } from '../analysis/request';
import { oneLine } from '../display/text';
import { formatClockTime, plural } from '../display/units';
import { groupBy } from '../lists';
import { readBody } from '../model/body';
import { readableOf } from '../model/content';
import type { Trace } from '../model/trace';
import { LABEL_CHARS, type ListedTrace } from './views';

const PROMPT_CHARS = 300;

export function requestLine(trace: Trace): string | null {
  const request = firstRequest(trace);
  return request && oneLine(request.text, PROMPT_CHARS);
}

/** For a run with no request in words: its own title, or else whatever the person did first. */
export function fallbackName({ title, main }: Trace): string | null {
  if (title) return oneLine(title, PROMPT_CHARS);
  const first = main.events.find(({ kind, extra }) => kind === 'user' || extra?.marker === 'command');
  const { text, images } = readableOf(first && 'body' in first ? readBody(first.body) : undefined);
  return oneLine(text, PROMPT_CHARS) || (images.length > 0 ? plural(images.length, 'image') : null);
}

/** Each text from the first word, or part of a path, in which they are not all alike. */
function fromDifference(texts: string[], boundary: RegExp): string[] {
  const split = texts.map((text) => text.split(boundary));
  const [first = []] = split;
  const at = first.findIndex((word, index) => split.some((words) => words[index] !== word));
  return split.map((words) => words.slice(at < 0 ? first.length : at).join(''));
}

function distinctionsOf(twins: ListedTrace[]): string[] {
  const allDiffer = (values: unknown[]): boolean => new Set(values).size === twins.length;
  const prompts = twins.map(({ prompt }) => prompt ?? '');
  const endings = fromDifference(prompts, /(?<= )/).map((rest) => rest && `…${oneLine(rest, LABEL_CHARS)}`);
  if (allDiffer(endings)) return endings;
  const models = twins.map(({ model }) => model?.split('/').at(-1) ?? '');
  if (allDiffer(models)) return models;
  // Putting a time into words is slow.
  const starts = twins.map(({ startedMs, modifiedMs }) => startedMs ?? modifiedMs);
  const times = allDiffer(starts) ? starts.map((ms) => formatClockTime(ms, 'short')) : [];
  const paths = twins.map(({ path }) => path);
  return allDiffer(times) ? times : fromDifference(paths, /(?<=[/\\])/);
}

/** Gives traces whose labels would read alike the first of these that differs: prompt, model, start, path. */
export function tellApart(traces: ListedTrace[]): void {
  for (const twins of groupBy(traces, ({ prompt, path }) => prompt?.slice(0, LABEL_CHARS - 1) ?? path).values()) {
    if (twins.length === 1) continue;
    const distinctions = distinctionsOf(twins);
    for (const [index, twin] of twins.entries()) twin.distinction = distinctions[index] || null;
  }
}
