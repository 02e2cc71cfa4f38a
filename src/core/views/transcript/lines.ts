// The transcript as lines of plain text, for a terminal or a model.
import { Pricing } from '../../analysis/cost/pricing';
import { partsNote, roundCost } from '../../analysis/cost/run-cost';
import { sectionsOf } from '../../analysis/sections';
import { readToolUse, type ToolAction } from '../../analysis/tools';
import { inert, type Maybe, oneLine, spaced } from '../../display/text';
import { formatDuration, NOT_RECORDED, plural } from '../../display/units';
import { CALL_STATUS_WORDS } from '../../display/words';
import { readBody } from '../../model/body';
import { prettyJson, readableOf } from '../../model/content';
import type { Call, Entry, TraceEvent } from '../../model/events';
import { walk } from '../../model/placement';
import type { Trace } from '../../model/trace';
import type { CallStatus, Section } from '../../model/values';
import { isObject } from '../../source/node';
import { badgeOf, callLine, labelOf } from '../lines';
import { foldLabel, fragmentCount } from '../rows';
import { summaryOf } from '../summary';
import { costCaveat, roundFigures, summaryLine } from '../words';

type Paint = (text: string) => string;

export interface TextOptions {
  /** Unfolds bookkeeping and injected context. */
  showsAll?: boolean;
  paint?: { bold: Paint; dim: Paint; cyan: Paint; status: (status: CallStatus, text: string) => string };
  /** Gets each text whole, before it is split into lines or clipped. */
  mask?: Paint;
}

export interface TextRow {
  event: TraceEvent;
  depth: number;
}

const TODO_MARKS = { pending: '[ ]', active: '[>]', done: '[x]' };
/** A file can nest sub-agents to any depth, so the indentation stops here. */
const MAX_INDENT_LEVELS = 12;

const asIs: Paint = (text) => text;
const UNPAINTED: TextOptions['paint'] & object = { bold: asIs, dim: asIs, cyan: asIs, status: (_, text) => text };

export class TranscriptText {
  readonly paint: typeof UNPAINTED;
  private readonly mask: Paint;
  private readonly showsAll: boolean;
  private readonly pricing: Pricing;

  constructor(
    readonly trace: Trace,
    { showsAll = false, paint = UNPAINTED, mask = asIs }: TextOptions = {},
  ) {
    [this.showsAll, this.paint, this.mask] = [showsAll, paint, mask];
    this.pricing = new Pricing(trace);
  }

  rows(): Iterable<TextRow> {
    return walk(this.trace.main.events, ({ kind }) => this.showsAll || kind !== 'fold');
  }

  *whole(): Iterable<string> {
    const summary = summaryOf(this.trace, this.pricing);
    yield this.heading(summary.title ?? summary.formatLabel, summaryLine(summary));
    const caveat = spaced(costCaveat(summary.cost), partsNote(this.pricing, summary.cost));
    if (caveat) yield this.paint.dim(this.mask(caveat));
    yield* this.sectionLines(this.trace.sections);
    for (const row of this.rows()) {
      yield '';
      yield* this.linesOf(row);
    }
  }

  /** `place` goes before the first line. */
  *linesOf({ event, depth }: TextRow, place = ''): Iterable<string> {
    const indent = '    '.repeat(Math.min(depth, MAX_INDENT_LEVELS));
    let lead = place && `${this.paint.dim(`[${place}]`)} `;
    for (const line of this.eventLines(event)) {
      yield line && indent + lead + line;
      lead = '';
    }
  }

  private *eventLines(event: TraceEvent): Iterable<string> {
    const { paint, showsAll } = this;
    if (event.abandoned) yield paint.dim('(rewound)');
    if (event.kind === 'round') {
      const status = event.status !== 'completed' && event.status;
      const figures = roundFigures(event, roundCost(this.pricing, event));
      yield paint.cyan(`── ${this.heading(labelOf(event), status, ...figures)}`);
    } else if (event.kind === 'call') yield* this.callLines(event);
    else if (event.kind === 'fold') yield paint.dim(`(${foldLabel(event)})`);
    else if (event.kind === 'note' && !showsAll) yield paint.dim(`(${labelOf(event)})`);
    else yield* this.entryLines(event);
    if (event.kind !== 'note') yield* this.sectionLines(sectionsOf(event).filter(({ isRaw }) => showsAll || !isRaw));
  }

  private *callLines(call: Call): Iterable<string> {
    const { name, headline, status, durationMs, basis, badge } = callLine(this.trace, call);
    const time = durationMs !== null && formatDuration(durationMs) + (basis === 'elapsed' ? ' elapsed' : '');
    yield this.heading(name, this.mask(headline), this.paint.status(status, CALL_STATUS_WORDS[status]), time, badge);

    const { input, action, rest } = readToolUse(call);
    if (action.kind === 'other' && !isObject(input) && input !== headline) yield* this.bodyLines('  ', input);
    yield* this.actionLines(action, headline);
    for (const [key, value] of rest)
      yield* this.prefixed('  ', `${key}: ${typeof value === 'string' ? value : prettyJson(value)}`);
    yield* this.bodyLines('  │ ', readBody(call.output));
  }

  private *actionLines(action: ToolAction, headline: string): Iterable<string> {
    if (action.kind === 'shell' && action.command !== headline) yield* this.prefixed('  $ ', action.command);
    if (action.kind === 'patch') yield* this.prefixed('  ', action.patch);
    if (action.kind === 'write') yield* this.prefixed('  + ', action.content);
    if (action.kind === 'agent') yield* this.prefixed('  ', action.prompt);
    if (action.kind === 'todo')
      for (const { status, text } of action.items) yield* this.prefixed('  ', `${TODO_MARKS[status]} ${text}`);
    if (action.kind !== 'edit') return;
    for (const { before, after } of action.edits) {
      yield* this.prefixed('  - ', before);
      yield* this.prefixed('  + ', after);
    }
  }

  private *entryLines(entry: Entry): Iterable<string> {
    const fragments = fragmentCount(entry);
    const merged = fragments > 1 && `${plural(fragments, 'fragment')} merged`;
    const time = entry.durationMs !== null && formatDuration(entry.durationMs);
    yield this.heading(labelOf(entry), merged, entry.extra?.sealed, badgeOf(entry), time);
    yield* this.bodyLines('  ', readBody(entry.body));
  }

  private *sectionLines(sections: readonly Section[]): Iterable<string> {
    for (const { title, facts = [], items = [] } of sections) {
      yield `  ${this.paint.dim(oneLine(title))}`;
      for (const { label, value, state } of facts)
        yield* this.prefixed('    ', `${label}: ${value ?? NOT_RECORDED}${state ? ` (${state})` : ''}`);
      for (const item of items) yield* this.prefixed('    ', `- ${item}`);
    }
  }

  private *bodyLines(prefix: string, value: unknown): Iterable<string> {
    const { text, images } = readableOf(value);
    yield* this.prefixed(prefix, text);
    if (images.length > 0) yield `${prefix}[${plural(images.length, 'image')}]`;
  }

  private *prefixed(prefix: string, text: string): Iterable<string> {
    if (!text) return;
    for (const line of this.mask(inert(text)).replace(/\n$/, '').split('\n'))
      yield line ? prefix + line : prefix.trimEnd();
  }

  private heading(title: string, ...details: Maybe[]): string {
    return [this.paint.bold(title), ...details.filter(Boolean)].join(' · ');
  }
}
