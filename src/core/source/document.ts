import { ReadWindow } from './bytes';
import { damageInParsed, type Damage, encodingDamage, isLoss, oversize, syntaxDamage, truncation } from './damage';
import { entryOf, type SourceFile, type Span } from './file';
import { LIMITS } from './limits';
import { isObject, Node, type Ref } from './node';
import { type Outline, outlineAt } from './outline';
import { parseRecord } from './parse';
import { pastLimit } from './refusal';
import { Byte, Scanner } from './scanner';

/** A JSON object whose members a reader takes in the order it likes, and whose arrays come an element at a time. */
export interface JsonDocument {
  readonly keys: readonly string[];
  /** The whole object. Too large to read: use it only as a place. */
  readonly ref: Ref;
  /** False if it is cut off or its structure is broken, so that a member may be missing for that reason. */
  readonly isWhole: boolean;
  /** One member, parsed whole. */
  get(key: string): Node;
  /** The number of elements, or null if the member is no array. */
  count(key: string): number | null;
  items(key: string): Iterable<Node>;
  /** A member that is an object, and may be huge itself. */
  member(key: string): JsonDocument;
  /** For elements that may be huge themselves. */
  documents(key: string): Iterable<JsonDocument>;
}

/** A record that is already parsed. */
export class ParsedDocument implements JsonDocument {
  readonly isWhole = true;

  constructor(private readonly node: Node) {}

  get keys(): readonly string[] {
    return isObject(this.node.value) ? Object.keys(this.node.value) : [];
  }

  get ref(): Ref {
    return this.node.ref();
  }

  get(key: string): Node {
    return this.node.at(key);
  }

  count(key: string): number | null {
    const { value } = this.get(key);
    return Array.isArray(value) ? value.length : null;
  }

  items(key: string): Node[] {
    return this.get(key).items();
  }

  member(key: string): JsonDocument {
    return documentOf(this.get(key));
  }

  documents(key: string): JsonDocument[] {
    return this.items(key).map(documentOf);
  }
}

/** For a reader that takes both documents and one document a line. */
export function documentOf(node: Node): JsonDocument {
  return new ParsedDocument(node);
}

/** Below this an element is parsed whole rather than scanned again. */
const SMALL_DOCUMENT_BYTES = 2 ** 20;

/** Parses the values that an outline found, and notes what is wrong with them. */
export class OutlineParser {
  parsedBytes = 0;
  /** The value that was parsed last. */
  latest: Span | null = null;
  private readonly window: ReadWindow;
  private readonly damaged = new Map<number, Damage>();

  constructor(
    readonly file: SourceFile,
    chunkBytes?: number,
  ) {
    this.window = new ReadWindow(file.bytes, chunkBytes);
  }

  parse(outline: Outline, index: number): Node {
    return this.parseSpan(entryOf(outline, index) ?? outline, outline.cut && index === outline.starts.length - 1);
  }

  whole(outline: Outline): Node {
    if (oversize(this.file, outline)) throw pastLimit("The file's one record", LIMITS.recordBytes);
    return this.parseSpan(outline, !outline.closed);
  }

  /** A member's name lies outside every record, so its encoding is checked apart. */
  checkName({ start, end }: Span): void {
    const damage = encodingDamage(this.file, { start, end }, this.window.text(start, end));
    if (damage) this.damaged.set(start, damage);
  }

  private parseSpan({ start, end }: Span, isCut: boolean): Node {
    const { file } = this;
    const span = (this.latest = { start, end });
    let value: unknown;
    let damage = oversize(file, span);
    if (!damage) {
      const text = this.window.text(start, end);
      const parsed = parseRecord(text);
      const fault = parsed.fault && syntaxDamage(file, span, parsed.fault);
      damage = isCut ? this.cutShort(span, fault) : (fault ?? damageInParsed(file, span, text, parsed));
      value = parsed.value;
    }
    if (damage) this.damaged.set(start, damage);
    this.parsedBytes += end - start;
    return new Node(value, file, start, end);
  }

  *elements(array: Outline): Iterable<Node> {
    for (let index = 0; index < array.starts.length; index++) yield this.parse(array, index);
  }

  /** All damage after the point where the structure breaks is merged into one. */
  damage(root: Outline): Damage[] {
    const found = [...this.damaged.values()];
    if (root.fault)
      found.push(
        syntaxDamage(this.file, { ...root, start: root.fault.offset }, { ...root.fault, offset: 0, length: 1 }),
      );
    if (!root.closed) found.push(truncation(this.file, { start: Math.max(root.start, root.end - 16), end: root.end }));
    found.sort((a, b) => a.extent.start - b.extent.start);

    const lost = found.findIndex(isLoss);
    const first = found[lost];
    if (!first || (root.closed && !root.fault)) return found;
    return [...found.slice(0, lost), { ...first, extent: this.file.refTo(first.extent.start, root.end) }];
  }

  /** A value that runs to the end of the file was cut off, unless a fault well before the end derailed the scan. */
  private cutShort(span: Span, fault: Damage | null): Damage {
    const rest = fault ? this.file.text({ start: fault.at.end, end: span.end }) : '';
    const derailed = fault && !fault.message.startsWith('the string') && /[\]}]\s*[\]}]\s*$/.test(rest);
    return derailed ? fault : truncation(this.file, span);
  }
}

export class ScannedDocument implements JsonDocument {
  readonly keys: readonly string[];
  readonly ref: Ref;
  readonly isWhole: boolean;
  private readonly taken = new Set<string>();

  constructor(
    private readonly parser: OutlineParser,
    private readonly outline: Outline,
  ) {
    this.keys = outline.keys;
    this.isWhole = outline.closed && !outline.fault;
    this.ref = parser.file.refTo(outline.start, outline.end);
  }

  get(key: string): Node {
    const index = this.take(key);
    const { start } = this.outline;
    return index < 0 ? new Node(undefined, this.parser.file, start, start + 1) : this.parser.parse(this.outline, index);
  }

  count(key: string): number | null {
    return this.outline.arrays.get(this.keys.lastIndexOf(key))?.starts.length ?? null;
  }

  items(key: string): Iterable<Node> {
    const array = this.takeArray(key);
    return array ? this.parser.elements(array) : [];
  }

  member(key: string): JsonDocument {
    return this.scanned(entryOf(this.outline, this.take(key))) ?? documentOf(this.get(key));
  }

  *documents(key: string): Iterable<JsonDocument> {
    const array = this.takeArray(key);
    for (let index = 0, span; array && (span = entryOf(array, index)); index++) {
      const document = this.scanned(span);
      yield document && !document.outline.fault ? document : documentOf(this.parser.parse(array, index));
    }
  }

  /** The members that the reader left alone. They are parsed here, so that damage in them is found too. */
  *leftOver(): Iterable<{ key: string; ref: Ref }> {
    for (const [index, key] of this.keys.entries()) {
      const span = entryOf(this.outline, index);
      if (!span || this.taken.has(key)) continue;
      this.parser.checkName({ start: span.keyStart ?? span.start, end: span.start });
      const array = this.outline.arrays.get(index);
      if (array) array.starts.forEach((_, element) => this.parser.parse(array, element));
      else this.parser.parse(this.outline, index);
      yield { key, ref: this.parser.file.refTo(span.start, span.end) };
    }
  }

  /** Null for a value that is quicker to parse whole. */
  private scanned(span: Span | null): ScannedDocument | null {
    if (!span || span.end - span.start <= SMALL_DOCUMENT_BYTES) return null;
    const scanner = Scanner.within(this.parser.file.bytes, span.start, span.end);
    if (scanner.byteAt(span.start) !== Byte.openObject) return null;
    return new ScannedDocument(this.parser, outlineAt(scanner, span.start, { withArrays: true }));
  }

  private take(key: string): number {
    this.taken.add(key);
    return this.keys.lastIndexOf(key);
  }

  private takeArray(key: string): Outline | undefined {
    return this.count(key) === null ? undefined : this.outline.arrays.get(this.take(key));
  }
}
