// Two logged requests side by side, in the order in which a provider builds its prompt from them.
import { decodeJson, readBody } from '../../model/body';
import { withoutCacheMarks } from '../../model/content';
import { isObject } from '../../source/node';
import type { Prompt } from './ledger';

/** The members that make the prompt or void its cache, in every dialect's spelling. */
const PROMPT_MEMBERS = [
  ['model', 'tools', 'functions', 'toolConfig', 'tool_choice', 'thinking', 'reasoning', 'response_format'],
  ['system', 'instructions', 'systemInstruction', 'system_instruction'],
  ['messages', 'input', 'contents'],
];
const [, , HISTORY_MEMBERS = []] = PROMPT_MEMBERS;
/** With one of these the provider keeps the history, and the request holds only what is new. */
const STORED_HISTORY = ['previous_response_id', 'previous_interaction_id', 'conversation'];

interface RequestLine {
  path: string;
  text: string;
}

export interface RequestComparison {
  before: string;
  after: string;
  /** Null if the later request only adds to the earlier. Lines start at 1. */
  difference: { path: string; line: number } | null;
}

/** The members of a request that bear on the cache. A bare list is its messages. */
function membersOf({ round, events }: Prompt): [string, unknown][] {
  const note = events.findLast(({ kind, extra }) => kind === 'note' && extra?.request);
  const stored = decodeJson(readBody((note ?? round).extra?.request ?? null));
  const system = decodeJson(readBody(round.extra?.instructions ?? null));
  const request = Array.isArray(stored) ? { system, messages: stored } : stored;
  if (!isObject(request) || !HISTORY_MEMBERS.some((name) => name in request)) return [];
  if (STORED_HISTORY.some((name) => request[name])) return [];
  return PROMPT_MEMBERS.flat().map((name) => [name, request[name]]);
}

/** A line for each value, and for each line of a text, since a diff of JSON would show a whole prompt as one line. */
function linesOf(members: [string, unknown][]): RequestLine[] {
  const lines: RequestLine[] = [];
  const stack = members.map(([path, value]) => ({ path, value: withoutCacheMarks(path, value) })).reverse();
  for (let next; (next = stack.pop());) {
    const { path, value } = next;
    if (typeof value === 'object' && value !== null) {
      for (const [key, member] of Object.entries(value).reverse()) {
        const step = Array.isArray(value) ? `[${key}]` : /^\w+$/.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`;
        stack.push({ path: path + step, value: withoutCacheMarks(key, member) });
      }
    } else if (typeof value === 'string' && /[\r\n]/.test(value)) {
      lines.push({ path, text: `${path}:` });
      for (const text of value.replaceAll('\r', '␍').split('\n')) lines.push({ path, text: `    ${text}` });
    } else if (value !== undefined && value !== null) lines.push({ path, text: `${path}: ${JSON.stringify(value)}` });
  }
  return lines;
}

/** Null unless both requests are logged whole. */
export function compareRequests(earlier: Prompt, later: Prompt): RequestComparison | null {
  const [before = [], after = []] = [earlier, later].map((prompt) => linesOf(membersOf(prompt)));
  if (before.length === 0 || after.length === 0) return null;
  const index = before.findIndex(({ text }, at) => text !== after[at]?.text);
  const [old, changed] = [before[index], after[index]];
  // Where something was taken out, the later request has moved on to what follows it.
  const place = changed && old && before.some(({ path }) => path === changed.path) ? old : (changed ?? old);
  const textOf = (lines: RequestLine[]): string => lines.map(({ text }) => `${text}\n`).join('');
  return {
    before: textOf(before),
    after: textOf(after),
    difference: place ? { path: place.path, line: index + 1 } : null,
  };
}
