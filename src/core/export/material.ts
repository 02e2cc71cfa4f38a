import { LRUCache } from 'lru-cache';
import { basename } from 'node:path';
import type { Pricing } from '../analysis/cost/pricing';
import { partsNote } from '../analysis/cost/run-cost';
import { sectionsOf } from '../analysis/sections';
import { slowestToolMs } from '../analysis/time/waits';
import { oneLine } from '../display/text';
import { type Body, Literal, readArguments, readBody } from '../model/body';
import { isImage, isTextBlock, readableOf } from '../model/content';
import { type Call, changed, type Extra, type TraceEvent } from '../model/events';
import type { Trace } from '../model/trace';
import type { Section, Severity } from '../model/values';
import { constant } from '../source/decoders';
import { describeCall } from '../views/cards';
import { countProblems, findingsOn, findingsPage } from '../views/findings';
import type { Inspection } from '../views/inspection';
import { type Masks, type Overview, overviewFrom, survey } from '../views/overview';
import { fragmentCount } from '../views/rows';
import { summaryOf } from '../views/summary';
import type { FindingView, PricedSummary } from '../views/types';
import type { Redactor } from './redaction/redactor';

/** A rule may quote from the middle of a text, where no pattern can tell what it has cut through. */
const EXCERPT = /(?<=reads )".*"/;
export const LISTED_FINDINGS = 100;
/** The same few tool and model names come in every event. */
const KEPT_LABELS = 256;
const IMAGE_LEFT_OUT = { type: 'text', text: '(image left out)' };

/**
 * All that an export may tell of a trace. With a redactor, every text is masked here, whole and merged, before any
 * writer can clip it. Writers take no text from the trace itself.
 */
export class Material {
  readonly trace: Trace;
  readonly fileName: string;
  readonly sections: Section[];
  readonly summary: PricedSummary;
  readonly pricing: Pricing;
  readonly partsNote: string | null;
  readonly slowestToolMs: number;
  imagesLeftOut = 0;
  private reached = 0;
  private readonly labels = new LRUCache<string, string>({
    max: KEPT_LABELS,
    memoMethod: (text) => this.redactor?.label(text) ?? text,
  });

  constructor(
    private readonly inspection: Inspection,
    private readonly redactor: Redactor | null,
  ) {
    const trace = (this.trace = inspection.trace);
    const path = trace.files[0]?.path ?? '-';
    redactor?.learn(JSON.stringify([path, trace.sections]));
    this.fileName = path === '-' ? 'trace' : this.label(basename(path));
    this.sections = this.sectionsLike(trace.sections);
    this.slowestToolMs = slowestToolMs(trace);
    this.pricing = inspection.pricing;
    const summary = summaryOf(trace, this.pricing);
    this.partsNote = this.label(partsNote(this.pricing, summary.cost));
    this.summary = {
      ...summary,
      title: trace.title === null ? null : oneLine(this.label(trace.title)),
      models: [...trace.models].map((model) => oneLine(this.label(model))),
      usageNotes: summary.usageNotes.map((note) => this.label(note)),
      cost: {
        ...summary.cost,
        notes: summary.cost.notes.map((note) => this.label(note)),
        unpricedModels: summary.cost.unpricedModels.map((model) => this.label(model)),
      },
      traceId: this.label(summary.traceId),
      startedAt: this.label(summary.startedAt),
      traces: [],
    };
  }

  get isRedacted(): boolean {
    return this.redactor !== null;
  }

  /** From 0 to 1. Sub-agents are written out of order, so this counts events rather than looking at their ids. */
  get progress(): number {
    return Math.min(1, this.reached / (this.trace.events.length || 1));
  }

  get problems(): Record<Severity, number> {
    return countProblems(this.inspection.check.findings);
  }

  /** A writer calls this once for each event that it has dealt with. */
  advance(events = 1): void {
    this.reached += events;
  }

  label<T extends string | null | undefined>(text: T): T {
    return text && this.redactor ? (this.labels.memo(text) as T) : text;
  }

  /** A call's arguments. JSON in a string is decoded first, since an escape could hide a match. */
  input(body: Body | null): unknown {
    const value = readArguments(body);
    return this.redactor ? this.redactor.value(value) : value;
  }

  /** A message or a result. An image can't be masked, so a redacted export has none. */
  content(body: Body | null, keepsImages = !this.redactor): unknown {
    const stored = readBody(body);
    const value = keepsImages ? stored : this.withoutImages(stored);
    if (!this.redactor) return value;
    // Blocks become their text first, or a pattern that matched the word "text" would undo their shape.
    const blocks: unknown[] = Array.isArray(value) ? value : [];
    if (blocks.length === 0 || !blocks.every(isTextBlock)) return this.redactor.value(value);
    const texts = blocks.map(({ text }) => text);
    return (this.redactor.value(texts) as string[]).map((text) => ({ type: 'text', text }));
  }

  /** Texts with nothing between them, which may make a key of two halves. */
  joined(bodies: readonly (Body | null)[]): string {
    const blocks = bodies.flatMap((body) => this.withoutImages(readBody(body)));
    const text = blocks.map((block) => readableOf(block).text).join('');
    return this.redactor ? String(this.redactor.value(text)) : text;
  }

  /** The event as the writers may show it. Its children are as they were: pass each through here too. */
  event(event: TraceEvent): TraceEvent {
    this.advance();
    return this.masked(event);
  }

  /** Yields empty pieces while it reads, so that the export can pause. */
  *overview(): Generator<string, Overview> {
    const { imagesLeftOut } = this;
    const masks: Masks = {
      text: (text) => this.redactor?.label(text) ?? text,
      message: ({ body }) => readableOf(this.content(body)).text,
      headline: (call) => describeCall(this.masked(call) as Call).headline,
    };
    const steps = survey(this.inspection, this.redactor ? masks : undefined);
    let step = steps.next();
    for (; !step.done; step = steps.next()) yield '';
    // The transcript counts these again.
    this.imagesLeftOut = imagesLeftOut;
    return overviewFrom(step.value);
  }

  findingsOn(event: TraceEvent): FindingView[] {
    const hasAny = this.inspection.check.findings.length > 0;
    return hasAny ? findingsOn(this.inspection, event).map((finding) => this.finding(finding)) : [];
  }

  worstFindings(): { total: number; findings: FindingView[] } {
    const { total, findings } = findingsPage(this.inspection, { offset: 0, limit: LISTED_FINDINGS, order: 'severity' });
    return { total, findings: findings.map((finding) => this.finding(finding)) };
  }

  private masked(event: TraceEvent): TraceEvent {
    if (!this.redactor) return event;
    const extra = this.extraOf(event);
    switch (event.kind) {
      case 'fold':
        return event;
      case 'round':
        return changed(event, { extra, model: this.label(event.model) });
      case 'call':
        return changed(event, {
          extra,
          name: this.label(event.name),
          callId: this.label(event.callId),
          input: event.input && new Literal(this.input(event.input)),
          output: event.output && new Literal(this.content(event.output)),
          subAgent: event.subAgent && { ...event.subAgent, name: this.label(event.subAgent.name) },
        });
      default:
        return changed(event, {
          extra,
          label: this.label(event.label),
          body: event.body && new Literal(this.content(event.body)),
        });
    }
  }

  /** A reader of the export has no use for the folders of the machine that it was made on. */
  private finding(finding: FindingView): FindingView {
    const location = { ...finding.location, path: this.label(basename(finding.location.path)) };
    const message = this.redactor ? finding.message.replace(EXCERPT, '"…"') : finding.message;
    return { ...finding, message: this.label(message), location, related: [] };
  }

  private extraOf(event: TraceEvent): Extra {
    const { extra } = event;
    const sections = this.sectionsLike(sectionsOf(event));
    return {
      ...extra,
      badge: this.label(extra?.badge),
      sealed: this.label(extra?.sealed),
      headline: this.label(extra?.headline),
      describe: extra?.describe && constant(sections),
      // They would be read from the file, unmasked.
      changes: undefined,
      pieces: { ref: event.ref, count: fragmentCount(event) },
    };
  }

  private sectionsLike(sections: readonly Section[]): Section[] {
    return sections.map(({ title, facts, items }) => ({
      title: this.label(title),
      facts: facts?.map(({ label, value, state, note }) => ({
        label: this.label(label),
        value: this.label(value),
        state: this.label(state),
        note: this.label(note),
      })),
      items: items?.map((item) => this.label(item)),
    }));
  }

  private withoutImages(value: unknown): unknown {
    const blocks: unknown[] = Array.isArray(value) ? value : [value];
    const images = new Set(blocks.filter(isImage));
    this.imagesLeftOut += images.size;
    return images.size === 0 ? value : blocks.map((block) => (images.has(block) ? IMAGE_LEFT_OUT : block));
  }
}
