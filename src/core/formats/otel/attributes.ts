import { asString, isObject, type Key, memberOf, type Node, valueAt } from '../../source/node';

const SCALAR_KEYS = ['stringValue', 'boolValue', 'intValue', 'doubleValue', 'bytesValue'];
const MAX_VALUE_DEPTH = 32;

function isWrapped(value: unknown): value is Record<string, unknown> {
  return isObject(value) && Object.keys(value).every((key) => key.endsWith('Value'));
}

function unwrapTo(depth: number, value: unknown): unknown {
  if (!isWrapped(value) || depth === 0) return value;
  const list = valueAt(value, 'arrayValue', 'values');
  if (Array.isArray(list)) return list.map((item) => unwrapTo(depth - 1, item));
  const pairs = valueAt(value, 'kvlistValue', 'values');
  if (Array.isArray(pairs)) {
    const entryOf = (pair: unknown): [string, unknown] => [
      asString(memberOf(pair, 'key')),
      unwrapTo(depth - 1, memberOf(pair, 'value')),
    ];
    return Object.fromEntries(pairs.map(entryOf));
  }
  const { intValue } = value;
  if (typeof intValue === 'string' && Number.isSafeInteger(Number(intValue))) return Number(intValue);
  return SCALAR_KEYS.map((key) => value[key]).find((scalar) => scalar !== undefined);
}

/** OTLP's typed wrapper as a plain value. An integer too large for a number stays text. */
function unwrap(value: unknown): unknown {
  return unwrapTo(MAX_VALUE_DEPTH, value);
}

/** The attributes of a span or an event, stored as a list of pairs or as an object. */
export class Attributes {
  private readonly holderKey: string;
  private readonly stored: unknown;
  private readonly places = new Map<string, Key>();

  constructor(owner: unknown) {
    this.holderKey = ['tags', 'fields'].find((key) => memberOf(owner, key)) ?? 'attributes';
    const stored = (this.stored = memberOf(owner, this.holderKey));
    if (isObject(stored)) for (const name of Object.keys(stored)) this.places.set(name, name);
    if (!Array.isArray(stored)) return;
    for (const [index, pair] of stored.entries()) {
      const name = memberOf(pair, 'key');
      if (typeof name === 'string') this.places.set(name, index);
    }
  }

  names(): Iterable<string> {
    return this.places.keys();
  }

  value(name: string): unknown {
    const place = this.places.get(name);
    if (place === undefined) return undefined;
    return typeof place === 'number' ? unwrap(valueAt(this.stored, place, 'value')) : memberOf(this.stored, place);
  }

  hasAny(names: readonly string[]): boolean {
    return names.some((name) => this.places.has(name));
  }

  /** The first of these that holds some text. */
  text(names: readonly string[]): string | undefined {
    for (const name of names) {
      const value = this.value(name);
      if (typeof value === 'string' && value) return value;
    }
    return undefined;
  }

  /** The first of these that has a value, with its place inside `owner`. */
  node(owner: Node, names: readonly string[]): Node | null {
    for (const name of names) {
      const place = this.places.get(name);
      if (place === undefined) continue;
      let node = owner.at(this.holderKey, place);
      if (typeof place === 'number') {
        node = node.at('value');
        node = node.at('stringValue').exists ? node.at('stringValue') : node.via(unwrap);
      }
      if (node.exists) return node;
    }
    return null;
  }
}

/** A span or an event while it is in hand. */
export class Attributed {
  readonly attributes: Attributes;

  constructor(readonly node: Node) {
    this.attributes = new Attributes(node.value);
  }

  get(names: readonly string[]): Node | null {
    return this.attributes.node(this.node, names);
  }
}

export const EVENT_LIST_KEYS = ['events', 'span_events', 'logs'];
