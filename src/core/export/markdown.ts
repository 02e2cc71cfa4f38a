// Events as Markdown, a block at a time, so that a whole trace is never held in memory.
import type { Pricing } from '../analysis/cost/pricing';
import { roundCost } from '../analysis/cost/run-cost';
import { isReport } from '../analysis/prose';
import { sectionsOf } from '../analysis/sections';
import { dotted } from '../display/text';
import { formatDuration, NOT_RECORDED, plural } from '../display/units';
import { CALL_STATUS_WORDS } from '../display/words';
import { readBody } from '../model/body';
import { prettyJson, readableOf } from '../model/content';
import { type Call, type Entry, qualifiersOf, statusOf, type TraceEvent } from '../model/events';
import { walk } from '../model/placement';
import type { Section } from '../model/values';
import { type ToolAction, readToolUse } from '../analysis/tools';
import { isObject } from '../source/node';
import { roundFigures } from '../views/words';
import { codeSpan, fenced, inline, prose } from './markdown-text';

export interface MarkdownOptions {
  /** Gives the event to write in each one's place, such as a redacted copy. */
  show?: (event: TraceEvent) => TraceEvent;
  /** Blocks of Markdown to follow an event. */
  remarks?: (event: TraceEvent) => string[];
  /** Whether a sub-agent's work follows its call. It does by default. */
  nested?: boolean;
  /** Whether bookkeeping and injected context are written out, rather than counted. They are by default. */
  notes?: boolean;
}

const TODO_MARKS = { pending: '[ ]', active: '[ ] (in progress)', done: '[x]' };
const PROSE_KINDS = new Set<TraceEvent['kind']>(['user', 'reasoning', 'text']);
const MAX_HEADING_LEVEL = 6;

function signed(sign: string, text: string): string[] {
  const lines = text === '' ? [] : text.replace(/\n$/, '').split('\n');
  return lines.map((line) => sign + line);
}

function* actionBlocks(action: ToolAction): Iterable<string> {
  if (action.kind === 'search') yield codeSpan(action.query);
  if ('path' in action && action.path !== null) yield codeSpan(action.path);
  switch (action.kind) {
    case 'shell':
      yield fenced(action.command, action.language);
      return;
    case 'edit':
      for (const { before, after, all } of action.edits) {
        if (all) yield 'Every occurrence:';
        yield fenced([...signed('-', before), ...signed('+', after)].join('\n'), 'diff');
      }
      return;
    case 'patch':
      yield fenced(action.patch, 'diff');
      return;
    case 'write':
      yield fenced(action.content);
      return;
    case 'web':
      yield codeSpan(action.target);
      return;
    case 'todo':
      yield action.items.map((item) => `- ${TODO_MARKS[item.status]} ${inline(item.text)}`).join('\n');
      return;
    case 'agent':
      if (action.description) yield `Task: ${inline(action.description)}`;
      yield prose(action.prompt);
      return;
    default:
  }
}

function* bodyBlocks(value: unknown, draw: (text: string) => string): Iterable<string> {
  const { text, images } = readableOf(value);
  if (text) yield draw(text);
  if (images.length > 0) yield `_${plural(images.length, 'image')} left out._`;
}

function* callBlocks(call: Call): Iterable<string> {
  const { input, action, rest } = readToolUse(call);
  yield* actionBlocks(action);
  if (rest.length > 0) yield fenced(prettyJson(Object.fromEntries(rest)), 'json');
  if (action.kind === 'other' && !isObject(input)) yield* bodyBlocks(input, fenced);
  if (!call.output) return;
  const output = [...bodyBlocks(readBody(call.output), (text) => (isReport(call, text) ? prose(text) : fenced(text)))];
  yield `${statusOf(call) === 'error' ? 'Error' : 'Result'}:${output.length === 0 ? ' empty.' : ''}`;
  yield* output;
}

function entryBlocks({ kind, body, ref, extra }: Entry): Iterable<string> {
  // A note without content of its own stands for its record.
  const value = kind === 'note' && !body && !extra?.describe ? ref.file.read(ref) : readBody(body);
  return bodyBlocks(value, PROSE_KINDS.has(kind) ? (text) => prose(text, kind === 'user') : fenced);
}

export function* sectionBlocks(sections: readonly Section[]): Iterable<string> {
  for (const { title, facts = [], items = [] } of sections) {
    const stated = facts.map(
      ({ label, value, state }) => `${label}: ${value ?? NOT_RECORDED}${state ? ` (${state})` : ''}`,
    );
    yield `**${inline(title)}**`;
    yield [...stated, ...items].map((line) => `- ${inline(line)}`).join('\n');
  }
}

function titleOf(event: TraceEvent, figures: string[]): string {
  const { durationMs, basis, extra } = event;
  const time = durationMs !== null && formatDuration(durationMs) + (basis === 'elapsed' ? ' elapsed' : '');
  const named = (text: string | undefined): string | undefined => text && inline(text);
  let parts: (string | false | undefined)[];
  if (event.kind === 'fold') parts = ['Bookkeeping', plural(event.children.length, 'record')];
  else if (event.kind === 'call') parts = [named(event.name), CALL_STATUS_WORDS[statusOf(event)], time];
  else if (event.kind !== 'round') parts = [named(event.label), named(extra?.sealed), time];
  else parts = [named(`${event.label} ${event.number}`), event.status !== 'completed' && event.status, ...figures];
  return dotted(...parts, named(qualifiersOf(event)), event.abandoned && 'rewound');
}

/** The events and what hangs under them. Each block ends in a blank line, so the blocks are simply joined. */
export function* markdownOf(
  events: readonly TraceEvent[],
  pricing: Pricing,
  options: MarkdownOptions = {},
): Iterable<string> {
  const { show = (event) => event, remarks, nested = true, notes = true } = options;
  for (const { event: original, depth } of walk(events, ({ kind }) => (kind === 'fold' ? notes : nested))) {
    const event = show(original);
    const level = (event.kind === 'round' || event.kind === 'user' ? 2 : 3) + 2 * depth;
    const figures = original.kind === 'round' ? roundFigures(original, roundCost(pricing, original)) : [];
    const blocks = [`${'#'.repeat(Math.min(level, MAX_HEADING_LEVEL))} ${titleOf(event, figures)}`];
    if (notes || event.kind !== 'note') {
      const own = event.kind === 'call' ? callBlocks(event) : 'body' in event ? entryBlocks(event) : [];
      for (const block of own) blocks.push(block);
      for (const block of sectionBlocks(sectionsOf(event))) blocks.push(block);
    }
    blocks.push(...(remarks?.(original) ?? []));
    for (const block of blocks) if (block) yield `${block}\n\n`;
  }
}
