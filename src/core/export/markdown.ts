// Events as Markdown, a block at a time, so that a whole trace is never held in memory.
import { formatDuration, NOT_RECORDED, plural } from '../display/units';
import { CALL_STATUS_WORDS, roundFigures } from '../display/words';
import { readArguments, readBody } from '../model/body';
import { prettyJson, readableOf } from '../model/content';
import { type Call, type Entry, statusOf, type TraceEvent } from '../model/events';
import { walk } from '../model/placement';
import type { Section } from '../model/values';
import { sectionsOf } from '../queries/bodies';
import { type ToolAction, understand } from '../queries/tools';
import { isObject } from '../source/node';
import { codeSpan, fenced, inline, prose } from './markdown-text';

/** Gets each text of the trace whole, before it is escaped. */
export type Transform = (text: string) => string;

export interface MarkdownOptions {
  transform?: Transform;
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

function* actionBlocks(action: ToolAction, transform: Transform): Iterable<string> {
  if (action.kind === 'search') yield codeSpan(transform(action.query));
  if ('path' in action && action.path !== null) yield codeSpan(transform(action.path));
  switch (action.kind) {
    case 'shell':
      return yield fenced(transform(action.command), action.language);
    case 'edit':
      for (const { before, after, all } of action.edits) {
        if (all) yield 'Every occurrence:';
        yield fenced([...signed('-', transform(before)), ...signed('+', transform(after))].join('\n'), 'diff');
      }
      return;
    case 'patch':
      return yield fenced(transform(action.patch), 'diff');
    case 'write':
      return yield fenced(transform(action.content));
    case 'web':
      return yield codeSpan(transform(action.target));
    case 'todo':
      return yield action.items
        .map((item) => `- ${TODO_MARKS[item.status]} ${inline(transform(item.text))}`)
        .join('\n');
    case 'agent':
      if (action.description) yield `Task: ${inline(transform(action.description))}`;
      return yield prose(transform(action.prompt));
  }
}

function* bodyBlocks(value: unknown, draw: (text: string) => string, transform: Transform): Iterable<string> {
  const { text, images } = readableOf(value);
  if (text) yield draw(transform(text));
  if (images.length > 0) yield `_${plural(images.length, 'image')} left out._`;
}

function* callBlocks(call: Call, transform: Transform): Iterable<string> {
  const input = readArguments(call.input);
  const { action, rest } = understand(call.name, input);
  yield* actionBlocks(action, transform);
  if (rest.length > 0) yield fenced(transform(prettyJson(Object.fromEntries(rest))), 'json');
  if (action.kind === 'other' && !isObject(input)) yield* bodyBlocks(input, fenced, transform);
  if (!call.output) return;
  const output = [...bodyBlocks(readBody(call.output), fenced, transform)];
  yield `${statusOf(call) === 'error' ? 'Error' : 'Result'}:${output.length === 0 ? ' empty.' : ''}`;
  yield* output;
}

function entryBlocks({ kind, body, ref, extra }: Entry, transform: Transform): Iterable<string> {
  // A note without content of its own stands for its record.
  const value = kind === 'note' && !body && !extra?.describe ? ref.file.read(ref) : readBody(body);
  return bodyBlocks(value, PROSE_KINDS.has(kind) ? prose : fenced, transform);
}

export function* sectionBlocks(sections: readonly Section[], transform: Transform): Iterable<string> {
  for (const { title, facts = [], items = [] } of sections) {
    const stated = facts.map(
      ({ label, value, state }) => `${label}: ${value ?? NOT_RECORDED}${state ? ` (${state})` : ''}`,
    );
    yield `**${inline(transform(title))}**`;
    yield [...stated, ...items].map((line) => `- ${inline(transform(line))}`).join('\n');
  }
}

function titleOf(event: TraceEvent, transform: Transform): string {
  const { durationMs, basis, extra } = event;
  const time = durationMs !== null && formatDuration(durationMs) + (basis === 'elapsed' ? ' elapsed' : '');
  const named = (text: string | undefined): string | undefined => text && inline(transform(text));
  let parts: (string | false | undefined)[];
  if (event.kind === 'fold') parts = ['Bookkeeping', plural(event.children.length, 'record')];
  else if (event.kind === 'call') parts = [named(event.name), CALL_STATUS_WORDS[statusOf(event)], time];
  else if (event.kind !== 'round') parts = [named(event.label), named(extra?.sealed), time];
  else
    parts = [
      named(`${event.label} ${event.number}`),
      event.status !== 'completed' && event.status,
      ...roundFigures(event),
    ];
  return [...parts, named(extra?.badge), event.abandoned && 'rewound'].filter(Boolean).join(' · ');
}

/** The events and what hangs under them. Each block ends in a blank line, so the blocks are simply joined. */
export function* markdownOf(events: readonly TraceEvent[], options: MarkdownOptions = {}): Iterable<string> {
  const { transform = (text) => text, nested = true, notes = true } = options;
  for (const { event, depth } of walk(events, ({ kind }) => (kind === 'fold' ? notes : nested))) {
    const level = (event.kind === 'round' || event.kind === 'user' ? 2 : 3) + 2 * depth;
    const blocks = [`${'#'.repeat(Math.min(level, MAX_HEADING_LEVEL))} ${titleOf(event, transform)}`];
    if (notes || event.kind !== 'note') {
      const own =
        event.kind === 'call' ? callBlocks(event, transform) : 'body' in event ? entryBlocks(event, transform) : [];
      for (const block of own) blocks.push(block);
      for (const block of sectionBlocks(sectionsOf(event), transform)) blocks.push(block);
    }
    for (const block of blocks) if (block) yield `${block}\n\n`;
  }
}
