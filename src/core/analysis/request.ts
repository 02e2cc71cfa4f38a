// What the person asked for, and so what a run is called.
import { oneLine } from '../display/text';
import { readBody } from '../model/body';
import { readableOf } from '../model/content';
import type { Entry } from '../model/events';
import type { Trace } from '../model/trace';

export interface Said {
  event: Entry;
  text: string;
}

/**
 * The first thing that the person asked of the model: a prompt, or a command that the model answered. A command that
 * it never saw, such as `/clear`, and a prompt of images alone give way to a later prompt.
 */
export function firstRequest({ main }: Trace): Said | null {
  let command: Said | null = null;
  for (const event of main.events) {
    if (event.kind === 'round' && command) return command;
    if (event.kind !== 'user' && !(event.kind === 'marker' && event.extra?.marker === 'command')) continue;
    const { text } = readableOf(readBody(event.body));
    command = oneLine(text) ? { event, text } : null;
    if (event.kind === 'user' && command) return command;
  }
  return null;
}

/** Whether several runs are shown as one, so that neighbouring events may have nothing to do with each other. */
export function mixesRuns({ runs, traceId }: Trace): boolean {
  return runs.size > 1 && traceId === null;
}

/** What OpenCode calls a session until a model has named it. */
const PLACEHOLDER_TITLE = /^(?:New|Child) session - \d{4}-/;

export function ownTitleOf({ title }: Trace): string | null {
  return title?.trim() && !PLACEHOLDER_TITLE.test(title) ? title : null;
}
