import { decoders } from '../../source/decoders';
import { asString, isObject, type Key, memberOf, type Node, valueAt } from '../../source/node';
import { firstOf } from '../shared/nodes';

const SCALAR_KEYS = ['stringValue', 'boolValue', 'intValue', 'doubleValue', 'bytesValue'];
const MAX_VALUE_DEPTH = 32;
export const EVENT_LIST_KEYS = ['events', 'span_events', 'logs'];

function isWrapped(value: unknown): value is Record<string, unknown> {
  return isObject(value) && Object.keys(value).every((key) => key.endsWith('Value'));
}

/** OTLP's typed wrapper as a plain value. An integer too large for a number stays text. */
function unwrap(value: unknown, depth = MAX_VALUE_DEPTH): unknown {
  if (!isWrapped(value) || depth === 0) return value;
  const list = valueAt(value, 'arrayValue', 'values');
  if (Array.isArray(list)) return list.map((item) => unwrap(item, depth - 1));
  const pairs = valueAt(value, 'kvlistValue', 'values');
  if (Array.isArray(pairs)) {
    const entryOf = (pair: unknown): [string, unknown] => [
      asString(memberOf(pair, 'key')),
      unwrap(memberOf(pair, 'value'), depth - 1),
    ];
    return Object.fromEntries(pairs.map(entryOf));
  }
  const { intValue } = value;
  if (typeof intValue === 'string' && Number.isSafeInteger(Number(intValue))) return Number(intValue);
  return SCALAR_KEYS.map((key) => value[key]).find((scalar) => scalar !== undefined);
}

const AS = decoders('otel.attributes', { plain: (value: unknown) => unwrap(value) });

/** The attributes of a span, an event or a resource, which are stored as a list of pairs or as an object. */
export class AttributeValues {
  protected readonly holderKey: string;
  protected readonly keys = new Map<string, Key>();
  private readonly stored: unknown;

  constructor(owner: unknown) {
    this.holderKey = ['tags', 'fields'].find((key) => memberOf(owner, key)) ?? 'attributes';
    const stored = (this.stored = memberOf(owner, this.holderKey));
    if (isObject(stored)) for (const name of Object.keys(stored)) this.keys.set(name, name);
    if (!Array.isArray(stored)) return;
    for (const [index, pair] of stored.entries()) {
      const name = memberOf(pair, 'key');
      if (typeof name === 'string') this.keys.set(name, index);
    }
  }

  get names(): string[] {
    return [...this.keys.keys()];
  }

  value(name: string): unknown {
    const key = this.keys.get(name);
    if (key === undefined) return undefined;
    return typeof key === 'number' ? unwrap(valueAt(this.stored, key, 'value')) : memberOf(this.stored, key);
  }

  hasAny(names: readonly string[]): boolean {
    return names.some((name) => this.keys.has(name));
  }
}

/** The same, with their places in the file. */
export class Attributes extends AttributeValues {
  constructor(readonly owner: Node) {
    super(owner.value);
  }

  /** The first of these that has a value. */
  get(names: readonly string[], accepts = (node: Node): unknown => node.exists): Node | null {
    for (const name of names) {
      const key = this.keys.get(name);
      if (key === undefined) continue;
      let node = this.owner.at(this.holderKey, key);
      if (typeof key === 'number') node = firstOf(node.at('value'), 'stringValue') ?? node.at('value').via(AS.plain);
      if (accepts(node)) return node;
    }
    return null;
  }

  /** The first of these that holds some text. */
  text(names: readonly string[]): Node | null {
    return this.get(names, ({ string }) => string);
  }
}

export function eventsOf(span: Node): Node[] {
  return firstOf(span, ...EVENT_LIST_KEYS)?.items() ?? [];
}
