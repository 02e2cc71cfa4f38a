// Parsed JSON values, and paths into them.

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

  /** What a record holds here. */
  valueIn(record: unknown): unknown {
    return this.parent ? memberOf(this.parent.valueIn(record), this.key) : record;
  }

  keys(): Key[] {
    return this.parent ? [...this.parent.keys(), this.key] : [];
  }
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Only its own. All that a parsed value inherits are functions and `__proto__`, which spares a second look-up. */
export function memberOf(value: unknown, key: Key): unknown {
  if (typeof value !== 'object' || value === null) return undefined;
  const member = (value as Record<Key, unknown>)[key];
  return typeof member === 'function' || (key === '__proto__' && !Object.hasOwn(value, key)) ? undefined : member;
}

/** The value at a path, or undefined. */
export function valueAt(value: unknown, ...keys: Key[]): unknown {
  let found = value;
  for (let index = 0; index < keys.length && found !== undefined; index++) found = memberOf(found, keys[index] ?? '');
  return found;
}

export function stringAt(value: unknown, ...keys: Key[]): string | undefined {
  const found = valueAt(value, ...keys);
  return typeof found === 'string' ? found : undefined;
}

const NUMERAL = /^-?\d+(?:\.\d+)?(?:e[+-]?\d+)?$/i;

/** A number, also one that is written as a string, as protobuf's JSON and many exporters do. */
export function numberOf(value: unknown): number | undefined {
  const number = typeof value === 'string' && NUMERAL.test(value) ? Number(value) : value;
  return typeof number === 'number' && Number.isFinite(number) ? number : undefined;
}

/** `String` for a value from a trace, where it would throw on an object with a member named `toString`. */
export function asString(value: unknown): string {
  return typeof value === 'object' && value !== null ? `[${Array.isArray(value) ? 'array' : 'object'}]` : String(value);
}
