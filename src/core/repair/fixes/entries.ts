// The entries of a file: the records of a log, or the messages of its requests.
import type { Mending, Role } from '../../formats/mending/mending';
import { countWhile } from '../../lists';
import type { SourceFile, Span } from '../../source/file';
import { findLayout } from '../../source/layout';
import { LineFramer } from '../../source/lines';
import { type Node, type Ref, stringAt } from '../../source/node';
import { Spot } from './spot';

/** What is kept of each record of a log, which may have millions. */
export interface Line extends Span {
  index: number;
  role: Role;
  lane: string | null;
  id: string | undefined;
  parentId: string | undefined;
}

const SLICE_BYTES = 2 ** 20;

export class Entries {
  /** Empty for a document. */
  readonly lines: Line[] = [];
  /** The lines that name others, apart from their parents. */
  readonly pointing: Line[] = [];
  private document: Spot | undefined;
  private readonly records = new Map<Line, Spot>();

  constructor(
    private readonly file: SourceFile,
    readonly mending: Mending,
  ) {}

  /** Yields wherever it may pause. */
  *read(): Iterable<void> {
    const layout = findLayout(this.file.bytes, Infinity);
    if (layout?.kind === 'single') {
      this.document = new Spot(this.file, { ...layout.outline, keyStart: null });
      // A log that was saved as one list, or has only one record.
      if (!this.mending.historyKey)
        for (const spot of layout.outline.isArray ? this.document.children() : [this.document])
          this.add(spot, spot.value);
    } else if (layout) {
      const sink = { record: (node: Node) => this.add(node.ref(), node.value), damage: () => undefined };
      const framer = new LineFramer(this.file, layout.start, sink, layout);
      while (!framer.read(SLICE_BYTES)) yield;
    }
  }

  lineAt(offset: number): Line | undefined {
    const line = this.lines[countWhile(this.lines, ({ start }) => start <= offset) - 1];
    return line && offset < line.end ? line : undefined;
  }

  spotOfLine(line: Line): Spot {
    const spot =
      this.records.get(line) ?? this.document?.around(line.start) ?? new Spot(this.file, { ...line, keyStart: null });
    this.records.set(line, spot);
    return spot;
  }

  spotAt(offset: number): Spot | undefined {
    const line = this.lineAt(offset);
    return (line ? this.spotOfLine(line) : this.document)?.around(offset);
  }

  spotOf({ start, path }: Ref): Spot | undefined {
    return this.spotAt(start)?.at(...path.keys());
  }

  /** The entry that holds a value. A request's tools and system prompt are in none. */
  entryOf(spot: Spot): Spot | undefined {
    const { historyKey } = this.mending;
    const entry = spot.lineage.find((one) => !one.outline?.isArray && !(historyKey && one.at(historyKey)));
    return typeof entry?.key === 'string' || (historyKey && entry?.holder?.holder && !this.isHistory(entry.holder))
      ? undefined
      : entry;
  }

  /** The entries of the same history and lane that come after one or, with a step of -1, before it. */
  *beside(entry: Spot, step: 1 | -1 = 1): Iterable<{ role: Role; spot: () => Spot }> {
    const own = this.lineAt(entry.start);
    if (own?.start === entry.start) {
      for (let index = own.index + step, line; (line = this.lines[index]); index += step) {
        const next = line;
        if ((line.lane ?? own.lane) === own.lane) yield { role: line.role, spot: () => this.spotOfLine(next) };
      }
      return;
    }
    for (let index = entry.index + step, next; (next = entry.holder?.child(index)); index += step) {
      const spot = next;
      yield { role: this.mending.roleOf(spot.value), spot: () => spot };
    }
  }

  /** A response may be spread over several entries. Any other entry is its own first. */
  firstOfResponse(entry: Spot): Spot {
    const { mending } = this;
    const response = mending.roleOf(entry.value) === 'model' ? mending.responseOf?.(entry.value) : undefined;
    let first = entry;
    for (const { role, spot } of response === undefined ? [] : this.beside(entry, -1)) {
      if (role === 'prompt' || (role === 'model' && mending.responseOf?.(spot().value) !== response)) break;
      if (role === 'model') first = spot();
    }
    return first;
  }

  /** The oldest logs of some agents have no envelope around it. */
  messageOf(entry: Spot): Spot {
    return entry.at(...this.mending.messageAt) ?? entry;
  }

  private isHistory(list: Spot): boolean {
    return list.key === this.mending.historyKey || typeof list.key === 'number';
  }

  private add({ start, end }: Span, value: unknown): void {
    const { chain } = this.mending;
    const [id, parentId] = chain ? [stringAt(value, chain.idKey), stringAt(value, chain.parentKey)] : [];
    const lane = chain?.laneOf(value) ?? null;
    const line = { start, end, index: this.lines.length, role: this.mending.roleOf(value), lane, id, parentId };
    this.lines.push(line);
    if (chain?.pointersOf(value).length) this.pointing.push(line);
  }
}
