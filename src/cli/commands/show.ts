import type { Command } from 'commander';
import {
  badgeOf,
  type Call,
  callLine,
  type Entry,
  foldLabel,
  fragmentCount,
  isObject,
  labelOf,
  prettyJson,
  readableOf,
  readBody,
  type Section,
  sectionsOf,
  summaryOf,
  type ToolAction,
  readToolUse,
  type Trace,
  type TraceEvent,
  walk,
} from '../../core';
import { inert, oneLine } from '../../core/display/text';
import { formatDuration, NOT_RECORDED, plural } from '../../core/display/units';
import { CALL_STATUS_WORDS } from '../../core/display/words';
import { roundFigures, summaryLine } from '../../core/views/words';
import { readToShow, traceCommand, type TraceFlags } from '../input';
import { paint, paintStatus, printLines } from '../output';

const TODO_MARKS = { pending: '[ ]', active: '[>]', done: '[x]' };
/** A file can nest sub-agents to any depth, so the indentation stops here. */
const MAX_INDENT_LEVELS = 12;

function* prefixed(prefix: string, text: string): Iterable<string> {
  if (text)
    for (const line of inert(text).replace(/\n$/, '').split('\n')) yield line ? prefix + line : prefix.trimEnd();
}

function* bodyLines(prefix: string, value: unknown): Iterable<string> {
  const { text, images } = readableOf(value);
  yield* prefixed(prefix, text);
  if (images.length > 0) yield `${prefix}[${plural(images.length, 'image')}]`;
}

function* sectionLines(sections: readonly Section[]): Iterable<string> {
  for (const { title, facts = [], items = [] } of sections) {
    yield `  ${paint.dim(oneLine(title))}`;
    for (const { label, value, state } of facts)
      yield* prefixed('    ', `${label}: ${value ?? NOT_RECORDED}${state ? ` (${state})` : ''}`);
    for (const item of items) yield* prefixed('    ', `- ${item}`);
  }
}

function* actionLines(action: ToolAction, headline: string): Iterable<string> {
  if (action.kind === 'shell' && action.command !== headline) yield* prefixed('  $ ', action.command);
  if (action.kind === 'patch') yield* prefixed('  ', action.patch);
  if (action.kind === 'write') yield* prefixed('  + ', action.content);
  if (action.kind === 'agent') yield* prefixed('  ', action.prompt);
  if (action.kind === 'todo')
    for (const { status, text } of action.items) yield* prefixed('  ', `${TODO_MARKS[status]} ${text}`);
  if (action.kind !== 'edit') return;
  for (const { before, after } of action.edits) {
    yield* prefixed('  - ', before);
    yield* prefixed('  + ', after);
  }
}

function heading(title: string, ...details: (string | null | false | undefined)[]): string {
  return [paint.bold(title), ...details.filter(Boolean)].join(' · ');
}

function* callLines(trace: Trace, call: Call): Iterable<string> {
  const { name, headline, status, durationMs, basis, badge } = callLine(trace, call);
  const time = durationMs !== null && formatDuration(durationMs) + (basis === 'elapsed' ? ' elapsed' : '');
  yield heading(name, headline, paintStatus(status, CALL_STATUS_WORDS[status]), time, badge);

  const { input, action, rest } = readToolUse(call);
  if (action.kind === 'other' && !isObject(input) && input !== headline) yield* bodyLines('  ', input);
  yield* actionLines(action, headline);
  for (const [key, value] of rest)
    yield* prefixed('  ', `${key}: ${typeof value === 'string' ? value : prettyJson(value)}`);
  yield* bodyLines('  │ ', readBody(call.output));
}

function* entryLines(entry: Entry): Iterable<string> {
  const fragments = fragmentCount(entry);
  const time = entry.durationMs !== null && formatDuration(entry.durationMs);
  yield heading(
    labelOf(entry),
    fragments > 1 && `${plural(fragments, 'fragment')} merged`,
    entry.extra?.sealed,
    badgeOf(entry),
    time,
  );
  yield* bodyLines('  ', readBody(entry.body));
}

function* eventLines(trace: Trace, event: TraceEvent, showsAll: boolean): Iterable<string> {
  if (event.abandoned) yield paint.dim('(rewound)');
  if (event.kind === 'round')
    yield paint.cyan(
      `── ${heading(labelOf(event), event.status !== 'completed' && event.status, ...roundFigures(event))}`,
    );
  else if (event.kind === 'call') yield* callLines(trace, event);
  else if (event.kind === 'fold') yield paint.dim(`(${foldLabel(event)})`);
  else if (event.kind === 'note' && !showsAll) yield paint.dim(`(${labelOf(event)})`);
  else yield* entryLines(event);
  if (event.kind !== 'note') yield* sectionLines(sectionsOf(event).filter(({ isRaw }) => showsAll || !isRaw));
}

export function* transcript(trace: Trace, showsAll: boolean): Iterable<string> {
  const summary = summaryOf(trace);
  yield heading(summary.title ?? summary.formatLabel, summaryLine(summary));
  yield* sectionLines(trace.sections);
  for (const { event, depth } of walk(trace.main.events, ({ kind }) => showsAll || kind !== 'fold')) {
    const indent = '    '.repeat(Math.min(depth, MAX_INDENT_LEVELS));
    yield '';
    for (const line of eventLines(trace, event, showsAll)) yield line && indent + line;
  }
}

export function addShow(program: Command): void {
  traceCommand(program, 'show <file>', 'print the readable transcript')
    .option('--all', 'unfold bookkeeping and injected context')
    .action(async (file: string, flags: TraceFlags & { all?: boolean }) => {
      const { trace, verify } = await readToShow(file, flags);
      await printLines(transcript(trace, flags.all ?? false), verify);
    });
}
