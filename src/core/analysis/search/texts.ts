// What a search looks at in an event: the text that a reader sees, merged and decoded, and each piece of it once.
import { inert } from '../../display/text';
import { type Body, decodeJson } from '../../model/body';
import { readableOf } from '../../model/content';
import type { TraceEvent } from '../../model/events';
import { delegates, hasProseBody, isReport } from '../prose';
import { sectionsOf } from '../sections';
import type { Searched } from './pattern';

/** `label` is a tool's name or a marker's line, and `details` what the format adds. */
export type SearchedPart = 'label' | 'body' | 'input' | 'output' | 'details';

export interface SearchedText extends Searched {
  part: SearchedPart;
}

const JSON_ESCAPE = /\\(?:u[\da-fA-F]{4}|["\\/bfnrt])/g;

/** The strings and numbers in a value, in order. The file sets the depth, so there is no recursion. */
function leavesOf(value: unknown): string[] {
  const leaves: string[] = [];
  for (const stack = [value]; stack.length > 0;) {
    const next = stack.pop();
    if (typeof next === 'string' || typeof next === 'number') leaves.push(String(next));
    else if (typeof next === 'object' && next !== null)
      for (const item of Object.values(next).reverse()) stack.push(item);
  }
  return leaves;
}

/** A result that is JSON keeps its names and its layout, but its strings are read without their escapes. */
export function resultText(value: unknown): string {
  const { text } = readableOf(value);
  const isEscaped = text.includes('\\') && decodeJson(text) !== text;
  return isEscaped ? text.replace(JSON_ESCAPE, (escape) => JSON.parse(`"${escape}"`) as string) : text;
}

/** An event's first line, where that says more than its kind. */
function lineOf(event: TraceEvent): string | undefined {
  if (event.kind === 'call') return event.extra?.headline;
  const isTelling = event.kind === 'marker' || event.kind === 'step' || (event.kind === 'note' && !event.body);
  return isTelling ? event.label : undefined;
}

export function textsOf(event: TraceEvent, read: (body: Body | null) => unknown): SearchedText[] {
  const texts: SearchedText[] = [];
  const add = (part: SearchedPart, text: string | null, isProse = false): void => {
    if (text) texts.push({ part, text: text.includes('\x1b') ? inert(text) : text, isProse });
  };
  if (event.kind === 'call') {
    add('label', event.name);
    for (const leaf of leavesOf(decodeJson(read(event.input)))) add('input', leaf, delegates(event));
    const result = resultText(read(event.output));
    add('output', result, isReport(event, result));
  } else if (event.kind !== 'round' && event.kind !== 'fold') {
    const body = read(event.body);
    add('body', event.kind === 'result' ? resultText(body) : readableOf(body).text, hasProseBody(event));
  }
  const line = lineOf(event)?.replace(/…$/, '');
  // A line is often cut from the body, and then counts there.
  if (line && !texts.some(({ text }) => text.includes(line)))
    texts.unshift({ part: 'label', text: line, isProse: false });
  if (!event.extra?.describe || event.kind === 'round') return texts;
  for (const { facts = [], items = [] } of sectionsOf(event)) {
    for (const text of [...facts.map(({ value }) => value), ...items]) {
      if (!texts.some((other) => other.text === text)) add('details', text);
    }
  }
  return texts;
}
