// Turns remedies into byte edits of one file.
import type { Mending } from '../../formats/mending/mending';
import type { Remedy } from '../../model/remedy';
import { sureKeyAt } from '../../secrets/keys';
import { readRange, type Span } from '../../source/bytes';
import type { Edit } from '../../source/edited';
import type { SourceFile } from '../../source/file';
import { type Ref, valueAt } from '../../source/node';
import { Scanner } from '../../source/scanner';
import { callIdFrom, mentionsOf } from './call-ids';
import { Draft } from './draft';
import { Entries, type Line } from './entries';
import { Links } from './links';
import { Results } from './results';
import type { Spot } from './spot';

type Of<K extends Remedy['kind']> = Extract<Remedy, { kind: K }>;

const MAX_KEY_BYTES = 64 * 1024;
const MASK = '[masked]';

/** Collects remedies, and makes one set of edits that do not overlap. */
export class Fixes {
  private readonly draft: Draft;
  private history: { entries: Entries; links?: Links; results: Results } | undefined;
  /** The entries that have lost something, and go if nothing is left of them. */
  private readonly thinned = new Set<Spot>();
  private readonly renamed = new Map<string, string>();

  constructor(
    private readonly file: SourceFile,
    private readonly mending: Mending | undefined,
  ) {
    this.draft = new Draft(file);
  }

  /** Call it before adding a remedy that is not for damage. Yields wherever it may pause. */
  *readHistory(): Iterable<void> {
    const { mending, draft } = this;
    if (!mending) return;
    const entries = new Entries(this.file, mending);
    yield* entries.read();
    const links = mending.chain && new Links(entries, draft, mending.chain);
    this.history = { entries, links, results: new Results(entries, draft, links) };
  }

  /** False if the file is not as the remedy needs it. */
  add(remedy: Remedy): boolean {
    const { draft, file } = this;
    switch (remedy.kind) {
      case 'remove-half':
        for (const escape of remedy.escapes) if (escape.file === file) draft.rewrite(escape, '');
        return true;
      case 'part-records':
        draft.breakLineAt(remedy.second.start);
        return true;
      case 'drop-damage':
        draft.cutLine(remedy.extent);
        return true;
      case 'replace-bytes': {
        const rest = { start: remedy.first.start, end: new Scanner(file.bytes).lineEnd(remedy.first.start) };
        draft.rewrite(rest, file.text(rest));
        return true;
      }
      case 'mask-key':
        return remedy.places.filter((place) => place.file === file && this.mask(place, remedy.prefix)).length > 0;
      case 'answer-call':
        return this.answer(remedy);
      case 'move-result':
        return this.moveResult(remedy);
      case 'drop':
        return this.withSpots(remedy.targets, (spot) => this.drop(spot));
      case 'set':
        return remedy.targets.filter((target) => this.set(target, remedy.value)).length > 0;
      case 'rename-call':
        return this.rename(remedy);
      case 'move-first':
        return this.withSpots([remedy.block], (block) => this.moveFirst(block));
      case 'replace-images':
        return this.withSpots(remedy.images, (image) =>
          draft.replace(image, this.mending?.textBlock(`[Image removed: ${remedy.reason}]`)),
        );
      case 'relink':
        return this.withLine(remedy.parent, (links, line) => links.relink(line));
      case 'renew-id':
        return this.withLine(remedy.id, (links, line) => links.renew(line));
    }
  }

  edits(): Edit[] {
    const { history, draft } = this;
    if (!history) return draft.edits();
    history.results.settle();
    const dropped = [...this.thinned].filter((entry) => this.dropIfEmptied(history.entries, entry));
    history.links?.settle(new Set(dropped.flatMap(({ start }) => history.entries.lineAt(start) ?? [])));
    for (const [callId, id] of this.renamed) this.renameIn({ start: 0, end: this.file.bytes.size }, callId, id);
    return draft.edits();
  }

  private withSpots(refs: Ref[], change: (spot: Spot) => void): boolean {
    const spots = refs.map((ref) => (ref.file === this.file ? this.history?.entries.spotOf(ref) : undefined));
    if (!spots.every((spot) => spot !== undefined)) return false;
    for (const spot of spots) change(spot);
    return spots.length > 0;
  }

  private withLine({ start }: Ref, change: (links: Links, line: Line) => void): boolean {
    const [links, line] = [this.history?.links, this.history?.entries.lineAt(start)];
    if (links && line) change(links, line);
    return Boolean(links && line);
  }

  private answer({ call: ref, callId, name }: Of<'answer-call'>): boolean {
    const call = this.history?.entries.spotOf(ref);
    const result = call && this.mending?.resultFor({ value: call.value, callId, name });
    return Boolean(call && result && this.history?.results.add(call, result));
  }

  private moveResult(remedy: Of<'move-result'>): boolean {
    if (!this.history) return false;
    const { entries, results } = this.history;
    const [call, result] = [entries.spotOf(remedy.call), entries.spotOf(remedy.result)];
    const moved = result && (this.mending?.results ? result : entries.entryOf(result));
    if (!call || !moved || !results.add(call, moved)) return false;
    this.drop(moved);
    return true;
  }

  private moveFirst(block: Spot): void {
    const entries = this.history?.entries;
    const entry = entries?.entryOf(block);
    if (!entries || !entry || !block.holder) return;
    const blocks = entries.messageOf(entries.firstOfResponse(entry)).at(block.holder.key);
    this.drop(block);
    if (typeof blocks?.value === 'string') this.draft.replace(blocks, [block, { type: 'text', text: blocks }]);
    else this.draft.insert(blocks?.outline?.isArray ? blocks : block.holder, 0, { value: block });
  }

  private drop(spot: Spot): void {
    const entries = this.history?.entries;
    const entry = entries?.entryOf(spot);
    if (entry) this.thinned.add(entry);
    this.draft.drop(entry && spot === entries?.messageOf(entry) ? entry : spot);
  }

  /** A provider refuses an empty message, and an empty list of calls. True if the entry goes. */
  private dropIfEmptied(entries: Entries, entry: Spot): boolean {
    const { draft } = this;
    const contents = entries.mending.contentKeys.flatMap((key) => entries.messageOf(entry).at(key) ?? []);
    const emptied = contents.filter((part) => draft.isDropped(part) || (part.length > 0 && draft.isEmptied(part)));
    const isBlank = (part: Spot): boolean =>
      emptied.includes(part) || (part.length === 0 && !valueAt([part.value].flat(), 0));
    for (const part of emptied) draft.drop(part);
    if (emptied.length > 0 && contents.every(isBlank)) draft.drop(entry);
    return draft.isDropped(entry);
  }

  private set(target: Ref, value: unknown): boolean {
    const keys = target.path.keys();
    let spot = this.history?.entries.spotAt(target.start);
    for (let deeper; keys[0] !== undefined && (deeper = spot?.at(keys[0])); keys.shift()) spot = deeper;
    if (!spot || keys.some((key) => typeof key === 'number')) return false;
    const nested = (names: typeof keys): unknown => names.reduceRight((inner, name) => ({ [name]: inner }), value);
    const isObject = spot.outline !== null && !spot.outline.isArray;
    if (keys.length > 0 && isObject)
      this.draft.insert(spot, spot.length, { key: String(keys[0]), value: nested(keys.slice(1)) });
    else this.draft.replace(spot, nested(keys));
    return true;
  }

  private rename({ call, callId, within }: Of<'rename-call'>): boolean {
    const id = callIdFrom(within ? `${callId} at ${this.file.spanOf(call).start}` : callId);
    if (within) return this.withSpots(within, (spot) => this.renameIn(spot, callId, id));
    this.renamed.set(callId, id);
    return true;
  }

  private renameIn(span: Span, callId: string, id: string): void {
    const { history, file, draft } = this;
    for (const spot of history ? mentionsOf(callId, file, history.entries, span) : []) draft.replace(spot, id);
  }

  private mask({ start }: Ref, prefix: string): boolean {
    // The provider would refuse signed thinking that has changed.
    const block = this.history?.entries.spotAt(start)?.holder;
    if (block?.at('signature') ?? block?.at('thinkingSignature')) return false;
    // A finding's place ends early in a key as long as a private one.
    const key = sureKeyAt(readRange(this.file.bytes, start, start + MAX_KEY_BYTES).toString('latin1'), 0);
    if (key) this.draft.rewrite({ start: start + prefix.length, end: start + key.end }, MASK);
    return key !== null;
  }
}
