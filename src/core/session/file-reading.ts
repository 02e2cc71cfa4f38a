import { oneLine } from '../display/text';
import type { Format, ReadContext, RecordReader } from '../formats/format';
import type { Builder } from '../model/builder';
import { cutCompression, type Damage, isLoss, syntaxDamage } from '../source/damage';
import type { Decoder } from '../source/decoders';
import { OutlineParser, ScannedDocument } from '../source/document';
import type { SourceFile, Span } from '../source/file';
import type { Layout } from '../source/layout';
import { type AbridgedRecords, LineFramer } from '../source/lines';
import type { Node, Ref } from '../source/node';
import type { Outline } from '../source/outline';
import { causeOf, Refusal } from '../source/refusal';
import { Scanner } from '../source/scanner';
import type { StoredFile } from '../source/storage';
import { saysSomething } from '../source/surroundings';
import type { Recognised } from './recognise';

/** A few milliseconds of work, after which loading may pause. */
const SLICE_BYTES = 2 ** 20;
const TEXT_AFTER = 'Text after the data';

/** Feeds one file to its format's reader, a slice at a time. */
export class FileReading {
  readonly file: SourceFile;
  private readonly format: Format;
  private readonly context: ReadContext;
  private lines: { framer: LineFramer; reader: RecordReader } | null = null;
  private parser: OutlineParser | null = null;

  constructor(
    readonly stored: StoredFile,
    private readonly recognised: Recognised,
    private readonly builder: Builder,
    private readonly chunkBytes?: number,
  ) {
    this.file = stored.file;
    this.file.isLog = recognised.layout.kind === 'lines';
    this.format = recognised.format;
    this.context = { builder, head: recognised.head, path: this.file.path, isLinked: builder.thread.parent !== null };
    builder.trace.files.push(this.file);
  }

  get doneBytes(): number {
    return this.lines?.framer.offset ?? this.parser?.parsedBytes ?? 0;
  }

  /** Only a file with a record on each line has any to abridge. */
  get abridge(): Decoder | undefined {
    const { layout } = this.recognised;
    return layout.kind === 'lines' && !layout.isIndented && !layout.isSse ? this.format.abridge : undefined;
  }

  /** Whether `readOn` can take up bytes that were appended. */
  get isResumable(): boolean {
    // More records may tell a better format, and reading a small file again costs nothing.
    if (this.format.isFallback && this.doneBytes < SLICE_BYTES) return false;
    return this.lines !== null && !this.lines.reader.finish && this.recognised.layout.kind === 'lines';
  }

  read(abridged: AbridgedRecords | null = null): Iterable<void> {
    return this.clearingTotals(this.readAll(abridged));
  }

  readOn(): Iterable<void> {
    return this.clearingTotals(this.readNewLines());
  }

  /** Queries run between the steps, and the totals that they cache are outdated by the next step. */
  private *clearingTotals(steps: Iterable<void>): Iterable<void> {
    const { rolledUp } = this.builder.trace;
    for (const step of steps) {
      if (rolledUp.size > 0) rolledUp.clear();
      yield step;
    }
    rolledUp.clear();
  }

  private *readAll(abridged: AbridgedRecords | null): Iterable<void> {
    const { layout } = this.recognised;
    this.showText(0, layout.start, 'Text before the data');
    yield* layout.kind === 'single' ? this.readSingle(layout.outline) : this.readLines(layout, abridged);
    const { tails } = this.builder.trace;
    if (this.stored.isCut) tails.set(this.file, cutCompression(this.file, tails.get(this.file)));
  }

  private *readLines(layout: Layout & { kind: 'lines' }, abridged: AbridgedRecords | null): Iterable<void> {
    const reader = this.newReader();
    const sink = {
      record: (node: Node) => this.feed(reader, node),
      damage: (damage: Damage) => this.showDamage(damage),
      prose: ({ start, end }: Span) => this.showText(start, end, TEXT_AFTER),
    };
    const framer = new LineFramer(this.file, layout.start, sink, { ...layout, chunkBytes: this.chunkBytes });
    this.lines = { framer, reader };
    framer.abridged = abridged;
    yield* this.readNewLines();
    framer.abridged = null;
    this.finish(reader);
  }

  private *readNewLines(): Iterable<void> {
    if (!this.lines) return;
    const { framer } = this.lines;
    const { tails } = this.builder.trace;
    tails.delete(this.file);
    while (!framer.read(this.chunkBytes ?? SLICE_BYTES)) yield;
    if (framer.tail) tails.set(this.file, framer.tail);
  }

  private *readSingle(outline: Outline): Iterable<void> {
    const { builder, file, format } = this;
    const parser = (this.parser = new OutlineParser(file, this.chunkBytes));
    if (!outline.isArray && format.readDocument) {
      const document = new ScannedDocument(parser, outline);
      try {
        yield* format.readDocument(document, this.context);
      } catch (error) {
        const { start, end } = parser.latest ?? outline;
        this.showFailure(file.refTo(start, end), 'on this record, and read no further', error);
      }
      builder.host = null;
      builder.clock.now = null;
      for (const { key, ref } of document.leftOver()) builder.note(ref, oneLine(key, 60));
    } else {
      const reader = this.newReader();
      for (const node of outline.isArray ? parser.elements(outline) : [parser.whole(outline)]) {
        this.feed(reader, node);
        yield;
      }
      this.finish(reader);
    }

    for (const damage of parser.damage(outline)) {
      if (damage.kind === 'truncated') builder.trace.tails.set(file, damage);
      else builder.trace.damage.push(damage);
    }
    this.readTrailer(outline.end);
  }

  /** After a closing fence anything may follow; without one, more JSON means that the value ended too early. */
  private readTrailer(from: number): void {
    const { file } = this;
    const start = Scanner.within(file.bytes, from, file.bytes.size).skipSpace(from);
    const span = { start, end: file.bytes.size };
    if (/^(?:[,:"[\]{}\0]|\\u)/.test(file.text({ start, end: start + 2 }))) {
      this.showDamage(
        syntaxDamage(file, span, { offset: 0, length: 1, message: 'there is more after the end of the document' }),
      );
    } else this.showText(start, span.end, TEXT_AFTER);
  }

  private showText(start: number, end: number, label: string): void {
    if (saysSomething(this.file, { start, end })) this.builder.note(this.file.refTo(start, end), label);
  }

  private newReader(): RecordReader {
    const reader = this.format.readRecords?.(this.context);
    if (!reader) throw new Refusal(`A ${this.format.label} must be one JSON object.`);
    return reader;
  }

  /** A reader that throws on a record gives one finding, and loading goes on. */
  private feed(reader: RecordReader, node: Node): void {
    try {
      reader.record(node);
    } catch (error) {
      this.showFailure(node.ref(), 'on this record', error);
    }
  }

  private finish(reader: RecordReader): void {
    try {
      reader.finish?.();
    } catch (error) {
      const { size } = this.file.bytes;
      this.showFailure(this.file.refTo(size - 1, size), 'at the end of the file', error);
    }
  }

  private showFailure(ref: Ref, where: string, error: unknown): void {
    if (error instanceof Refusal) throw error;
    const event = this.builder.marker(ref, 'damage', 'Unreadable record');
    this.builder.saw.readerErrors.push({ ref, event, where, cause: oneLine(causeOf(error)) });
  }

  private showDamage(damage: Damage): void {
    this.builder.trace.damage.push(damage);
    if (!isLoss(damage)) return;
    const isOversized = damage.kind === 'oversized';
    this.builder.marker(
      isOversized ? damage.at : damage.extent,
      'damage',
      isOversized ? 'Record too large to read' : 'Damaged record',
    );
  }
}
