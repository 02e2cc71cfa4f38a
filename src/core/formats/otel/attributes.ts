import { decoders } from '../../source/decoders';
import { asString, isObject, type Key, memberOf, type Node, valueAt } from '../../source/node';
import { firstOf } from '../shared/nodes';

const SCALAR_KEYS = ['stringValue', 'boolValue', 'intValue', 'doubleValue', 'bytesValue'];
const MAX_VALUE_DEPTH = 32;
export const EVENT_LIST_KEYS = ['events', 'span_events', 'logs'];

function isWrapped(value: unknown): value is Record<string, unknown> {
  if (!isObject(value)) return false;
  for (const key in value) if (key !== 'stringValue' && key !== 'intValue' && !key.endsWith('Value')) return false;
  return true;
}

/** OTLP's typed wrapper as a plain value. An integer too large for a number stays text. */
function unwrap(value: unknown, depth = MAX_VALUE_DEPTH): unknown {
  if (!isWrapped(value) || depth === 0) return value;
  const list = memberOf(value.arrayValue, 'values');
  if (Array.isArray(list)) return list.map((item) => unwrap(item, depth - 1));
  const pairs = memberOf(value.kvlistValue, 'values');
  if (Array.isArray(pairs)) {
    const entryOf = (pair: unknown): [string, unknown] => [
      asString(memberOf(pair, 'key')),
      unwrap(memberOf(pair, 'value'), depth - 1),
    ];
    return Object.fromEntries(pairs.map(entryOf));
  }
  const { intValue } = value;
  if (typeof intValue === 'string' && Number.isSafeInteger(Number(intValue))) return Number(intValue);
  for (const key of SCALAR_KEYS) if (value[key] !== undefined) return value[key];
  return undefined;
}

const AS = decoders('otel.attributes', { plain: (value: unknown) => unwrap(value) });

function unwrapped(wrapper: Node): Node {
  const text = wrapper.at('stringValue');
  return text.exists ? text : wrapper.via(AS.plain);
}

/** The attributes of a span, an event or a resource, which are stored as a list of pairs or as an object. */
export class AttributeValues {
  protected readonly holderKey: string;
  protected readonly keys = new Map<string, Key>();
  private readonly stored: unknown;

  constructor(owner: unknown) {
    const holder = isObject(owner) ? owner : {};
    this.holderKey = holder.tags ? 'tags' : holder.fields ? 'fields' : 'attributes';
    const stored = (this.stored = holder[this.holderKey]);
    if (isObject(stored)) for (const name of Object.keys(stored)) this.keys.set(name, name);
    if (!Array.isArray(stored)) return;
    for (let index = 0; index < stored.length; index++) {
      const pair: unknown = stored[index];
      if (isObject(pair) && typeof pair.key === 'string') this.keys.set(pair.key, index);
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
  private readonly holder: Node;

  constructor(readonly owner: Node) {
    super(owner.value);
    this.holder = owner.at(this.holderKey);
  }

  /** The first of these that has a value. */
  get(names: readonly string[], accepts = (node: Node): unknown => node.exists): Node | null {
    for (const name of names) {
      const key = this.keys.get(name);
      if (key === undefined) continue;
      const entry = this.holder.at(key);
      const node = typeof key === 'number' ? unwrapped(entry.at('value')) : entry;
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
