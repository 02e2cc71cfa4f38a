import { decode, type Decoder, decoders } from './decoders';
import type { Ref, SourceFile } from './file';
import { type JsonPath, type Key, memberOf, numberOf } from './json';

// Whoever reads nodes needs these too.
export type { Ref };
export * from './json';

const AS = decoders('node', { member: memberOf });

/** A reference to a field of what `ref` points to, for a finding. */
export function refAt(ref: Ref, ...keys: Key[]): Ref {
  return ref.decode ? ref : { ...ref, path: keys.reduce((path, key) => path.child(key), ref.path) };
}

/** A parsed value that knows where it came from. Readers pass nodes around; only `ref()` may outlive the record. */
export class Node {
  constructor(
    readonly value: unknown,
    readonly file: SourceFile,
    /** Of its record. */
    readonly start: number,
    readonly end: number,
    private base: JsonPath = file.rootPath,
    private readonly decode: Decoder | null = null,
    /** The last step from `base`. Most nodes are only looked at, and never need their path. */
    private key: Key | null = null,
  ) {}

  /** Reads a value again from its file. */
  static from(ref: Ref): Node {
    return new Node(ref.file.read(ref), ref.file, ref.start, ref.end, ref.path, ref.decode);
  }

  /** The node at a path. It need not exist: its value is then undefined, and its place the nearest parent's. */
  at(key: Key, ...deeper: Key[]): Node {
    let node = this.member(key);
    for (let index = 0; index < deeper.length; index++) node = node.member(deeper[index] ?? '');
    return node;
  }

  /** The first of these members that exists, for a field that has several names. Failing that, the last. */
  first(key: Key, ...others: Key[]): Node {
    let found = key;
    for (let index = 0; (memberOf(this.value, found) ?? null) === null && index < others.length; index++)
      found = others[index] ?? found;
    return this.member(found);
  }

  /** The elements, or none if this is no array. */
  items(): Node[] {
    return Array.isArray(this.value) ? this.value.map((_, index) => this.member(index)) : [];
  }

  /** The same place with a derived value, such as JSON inside a string. It is derived again on every later read. */
  via(decoder: Decoder): Node {
    return new Node(decode(decoder, this.value), this.file, this.start, this.end, this.path, this.chain(decoder));
  }

  /** As `via`, for a value that is not needed yet. */
  refVia(decoder: Decoder): Ref {
    return { file: this.file, start: this.start, end: this.end, path: this.path, decode: this.chain(decoder) };
  }

  get string(): string | undefined {
    return typeof this.value === 'string' ? this.value : undefined;
  }

  get number(): number | undefined {
    return numberOf(this.value);
  }

  /** Neither missing nor null. */
  get exists(): boolean {
    return this.value !== undefined && this.value !== null;
  }

  /** It is a whole record, so its byte range tells its place. */
  get isRecord(): boolean {
    return this.path === this.file.rootPath && !this.decode;
  }

  ref(): Ref {
    return { file: this.file, start: this.start, end: this.end, path: this.path, decode: this.decode };
  }

  private get path(): JsonPath {
    if (this.key !== null) this.base = this.base.child(this.key);
    this.key = null;
    return this.base;
  }

  private member(key: Key): Node {
    const { file, start, end, path, decode: after } = this;
    const value = memberOf(this.value, key);
    return after
      ? new Node(value, file, start, end, path, { name: AS.member.name, args: [key], after })
      : new Node(value, file, start, end, path, null, key);
  }

  private chain(decoder: Decoder): Decoder {
    return this.decode ? { name: decoder.name, args: decoder.args, after: this.decode } : decoder;
  }
}

/** A member's name rather than its value, for a finding about the name. */
export function nameRef(node: Node): Ref {
  const ref = node.ref();
  const { keyStart, start } = ref.file.spanOf(ref);
  if (keyStart === null) return ref;
  const name = /^"(?:[^"\\]|\\.)*"/.exec(ref.file.text({ start: keyStart, end: start }))?.[0] ?? '"';
  return ref.file.refTo(keyStart, keyStart + Buffer.byteLength(name));
}
