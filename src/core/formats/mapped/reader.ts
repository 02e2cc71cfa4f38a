// Walks a file's records as a mapping says: into lists, and into the run that each belongs to.
import { LRUCache } from 'lru-cache';
import { oneLine } from '../../display/text';
import type { Builder } from '../../model/builder';
import type { JsonDocument } from '../../source/document';
import { isObject, type Key, Node } from '../../source/node';
import { builderOfRun } from '../containers/runs';
import { wholeRecord } from '../shared/nodes';
import { MappedConversation } from './conversation';
import type { MappedEvent, Mapping, Scope } from './mapping';
import { find, keysOf, kindOf, listOf, match, wordAt } from './paths';
import { isEpoch, timeOf } from './values';

/** As `run`: each record is one. */
export const OWN_RUN = '#';
const LABEL_CHARS = 80;

/** An entry that fits a kind, with what its pattern matched. */
type Fitting = { event: MappedEvent; name: string };

export function fitting({ events = [] }: Scope, kind: string): Fitting[] {
  return events.flatMap((event) => {
    const names = event.when === undefined ? [kind] : listOf(event.when).map((pattern) => match(pattern, kind));
    const name = names.find((each) => each !== null);
    return name === undefined ? [] : { event, name };
  });
}

function hasResults({ events = [] }: Scope): boolean {
  return events.some((event) => event.as === 'result' || hasResults(event));
}

/** A document as a record whose members are parsed only when a path leads into them. */
class DocumentRoot extends Node {
  constructor(private readonly document: JsonDocument) {
    super({}, document.ref.file, document.ref.start, document.ref.start + 1);
  }

  override at(key: Key, ...deeper: Key[]): Node {
    return deeper.reduce<Node>((node, next) => node.at(next), this.document.get(`${key}`));
  }
}

export class MappedReader {
  private readonly expectsResults: boolean;
  private readonly fittings = new Map<Scope, LRUCache<string, Fitting[]>>();
  /** Null for a run that is passed over. */
  private readonly runs = new Map<string, MappedConversation | null>();
  private conversation: MappedConversation | null;
  private ownRuns = 0;
  /** The id of a run that has no prompt to be labelled by yet. */
  private unlabelled: string | null = null;

  constructor(
    private readonly builder: Builder,
    private readonly mapping: Mapping,
  ) {
    this.expectsResults = hasResults(mapping);
    this.conversation = new MappedConversation(builder, this.expectsResults);
  }

  record(record: Node): void {
    this.read(record, this.mapping, null);
  }

  /** The lists at its top come an item at a time, so the document is never parsed whole. */
  *document(document: JsonDocument): Iterable<void> {
    const { mapping } = this;
    const isStreamed = ({ each, when }: MappedEvent): boolean => when === undefined && keysOf(each ?? '.').length === 1;
    if (mapping.kind || mapping.run || !mapping.events.some(isStreamed))
      return this.read(wholeRecord(document), mapping, null);
    for (const event of mapping.events) {
      const [list] = isStreamed(event) ? keysOf(event.each ?? '') : [];
      if (list === undefined) this.apply(new DocumentRoot(document), [{ event, name: '' }], null);
      else if (document.count(`${list}`) === null) this.read(document.get(`${list}`), event, null);
      else for (const item of document.items(`${list}`)) yield this.read(item, event, null);
    }
  }

  private read(record: Node, scope: Scope, outerTime: number | null): void {
    if (scope.run) this.enterRun(record, scope.run);
    const kind = kindOf(record, scope.kind);
    const time = find(record, scope.time);
    const at = (time && timeOf(time, scope.timeUnit)) ?? outerTime;
    if (at !== null) this.builder.trace.traits.epochClock ??= isEpoch(at);
    const isRead = this.apply(record, this.fittingOf(scope, kind), at);
    if (!isRead && this.conversation) {
      const { builder } = this.conversation;
      const label = oneLine(kind.replace(/^\/+|\/+$/g, ''), 60) || 'Record';
      // An entry was meant for it, and found nothing to show.
      if (scope.kind && this.fittingOf(scope, kind).some(({ event }) => event.when !== undefined))
        builder.note(record, label);
      else builder.unknown(record, label);
    }
  }

  /** Returns whether any entry found something. */
  private apply(record: Node, entries: readonly Fitting[], at: number | null): boolean {
    let isRead = false;
    for (const { event, name } of entries) this.conversation?.prepare({ record, event, name });
    for (const { event, name } of entries) {
      const list = find(record, event.each);
      for (const item of isObject(list?.value) ? [list] : (list?.items() ?? [])) {
        isRead = true;
        this.read(item, event, at);
      }
      if (this.conversation) this.conversation.builder.clock.now = at;
      if (event.as === 'prompt') this.label(find(record, event.text));
      if (event.as && this.conversation?.read(event.as, { record, event, name })) isRead = true;
    }
    return isRead;
  }

  private fittingOf(scope: Scope, kind: string): Fitting[] {
    let known = this.fittings.get(scope);
    if (!known)
      this.fittings.set(scope, (known = new LRUCache({ max: 1024, memoMethod: (key) => fitting(scope, key) })));
    return known.peek(kind) ?? known.memo(kind);
  }

  /** A record without an id stays in the run of the one before it. */
  private enterRun(record: Node, paths: string | readonly string[]): void {
    const id = paths === OWN_RUN ? `${++this.ownRuns}` : wordAt(record, paths);
    if (!id) return;
    if (!this.runs.has(id)) {
      const { trace } = this.builder;
      trace.declareRun({ id, label: `Run ${oneLine(id, LABEL_CHARS)}` });
      const builder = builderOfRun(this.builder, id);
      if (trace.traceId === null && this.runs.size > 0)
        builder?.marker(record, 'info', `Run ${oneLine(id, LABEL_CHARS)}`);
      this.runs.set(id, builder && new MappedConversation(builder, this.expectsResults));
      this.unlabelled = id;
    }
    this.conversation = this.runs.get(id) ?? null;
  }

  private label(prompt: Node | undefined): void {
    if (this.unlabelled === null || !prompt?.string) return;
    this.builder.trace.declareRun({ id: this.unlabelled, label: oneLine(prompt.string, LABEL_CHARS) });
    this.unlabelled = null;
  }
}
