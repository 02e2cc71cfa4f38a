import { decode, type Decoder, decoders } from './decoders';
import type { SourceFile } from './file';

export type Key = string | number;

/** A path inside a record. Equal paths are one object, so a million references share a handful. */
export class JsonPath {
  private children: Map<Key, JsonPath> | undefined;

  constructor(
    readonly parent: JsonPath | null = null,
    readonly key: Key = '',
  ) {}

  child(key: Key): JsonPath {
    this.children ??= new Map();
    let child = this.children.get(key);
    if (!child) this.children.set(key, (child = new JsonPath(this, key)));
    return child;
  }

  keys(): Key[] {
    return this.parent ? [...this.parent.keys(), this.key] : [];
  }
}

export type Decode = (value: unknown) => unknown; // TRANSITION

/** Where a value is stored: a record's byte range and a path inside it. This is what the index keeps. */
export interface Ref {
  readonly file: SourceFile;
  readonly start: number;
  readonly end: number;
  readonly path: JsonPath;
  readonly decode: Decoder | null;
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function memberOf(value: unknown, key: Key): unknown {
  const isMember = typeof value === 'object' && value !== null && Object.hasOwn(value, key);
  return isMember ? (value as Record<Key, unknown>)[key] : undefined;
}

/** The value at a path, or undefined. */
export function valueAt(value: unknown, ...keys: Key[]): unknown {
  return keys.reduce(memberOf, value);
}

/** `String` for a value from a trace, where it would throw on an object with a member named `toString`. */
export function asString(value: unknown): string {
  return typeof value === 'object' && value !== null ? `[${Array.isArray(value) ? 'array' : 'object'}]` : String(value);
}

const AS = decoders('node', { member: memberOf, closure: (value: unknown, run: Decode) => run(value) });

/** A reference to a field of what `ref` points to, for a finding. */
export function refAt(ref: Ref, ...keys: Key[]): Ref {
  return ref.decode ? ref : { ...ref, path: keys.reduce((path, key) => path.child(key), ref.path) };
}

/** A parsed value that knows where it came from. Readers pass nodes around; only `ref()` may outlive the record. */
export class Node {
  constructor(
    readonly value: unknown,
    private readonly file: SourceFile,
    private readonly start: number,
    private readonly end: number,
    private readonly path: JsonPath = file.rootPath,
    private readonly decode: Decoder | null = null,
  ) {}

  /** Reads a value again from its file. */
  static from(ref: Ref): Node {
    return new Node(ref.file.read(ref), ref.file, ref.start, ref.end, ref.path, ref.decode);
  }

  /** The node at a path. It need not exist: its value is then undefined, and its place the nearest parent's. */
  at(key: Key, ...deeper: Key[]): Node {
    const { file, start, end, path, decode: decoder } = this;
    const value = memberOf(this.value, key);
    let node = decoder
      ? new Node(value, file, start, end, path, { name: AS.member.name, args: [key], after: decoder })
      : new Node(value, file, start, end, path.child(key));
    for (const next of deeper) node = node.at(next);
    return node;
  }

  /** The elements, or none if this is no array. */
  items(): Node[] {
    return Array.isArray(this.value) ? this.value.map((_, index) => this.at(index)) : [];
  }

  /** The same place with a derived value, such as JSON inside a string. It is derived again on every later read. */
  via(given: Decoder | Decode): Node {
    const decoder: Decoder = typeof given === 'function' ? { name: AS.closure.name, args: [given] } : given; // TRANSITION
    const chain = this.decode ? { ...decoder, after: this.decode } : decoder;
    return new Node(decode(decoder, this.value), this.file, this.start, this.end, this.path, chain);
  }

  get string(): string | undefined {
    return typeof this.value === 'string' ? this.value : undefined;
  }

  get number(): number | undefined {
    return typeof this.value === 'number' && Number.isFinite(this.value) ? this.value : undefined;
  }

  /** Neither missing nor null. */
  get exists(): boolean {
    return this.value !== undefined && this.value !== null;
  }

  ref(): Ref {
    return { file: this.file, start: this.start, end: this.end, path: this.path, decode: this.decode };
  }
}
