// The little language of a mapping: dotted paths, and patterns for kinds.
import { LRUCache } from 'lru-cache';
import { isObject, type Key, type Node } from '../../source/node';

/** In a path, the first member of an object, whatever its name. */
const ANY_KEY = '*';
const FIRST_LETTER = 'A'.charCodeAt(0);
const parsed = new LRUCache<string, Key[]>({ max: 4096 });

/** `a.0.b` is `a[0].b`, a dot in a name is written `\.`, and `.` alone is the record itself. */
export function keysOf(path: string): Key[] {
  let keys = parsed.peek(path);
  if (!keys) {
    const names = path === '.' ? [] : path.split(/(?<!\\)\./).map((name) => name.replaceAll('\\.', '.'));
    parsed.set(path, (keys = names.map((name) => (/^\d{1,6}$/.test(name) ? Number(name) : name))));
  }
  return keys;
}

export function pathOf(keys: readonly Key[]): string {
  return keys.map((key) => String(key).replaceAll('.', '\\.')).join('.') || '.';
}

export function listOf(values: string | readonly string[] | undefined): readonly string[] {
  return typeof values === 'string' ? [values] : (values ?? []);
}

function firstKey({ value }: Node): string {
  return (isObject(value) && Object.keys(value)[0]) || ANY_KEY;
}

/** The first of the paths that leads to a value. */
export function find(record: Node, paths: string | readonly string[] | undefined): Node | undefined {
  if (paths === undefined) return undefined;
  if (typeof paths !== 'string')
    return paths.reduce<Node | undefined>((found, path) => found ?? find(record, path), undefined);
  let node = record;
  // Most paths are one name, and this runs many times a record.
  if (paths.charCodeAt(0) >= FIRST_LETTER && !paths.includes('.')) node = node.at(paths);
  else for (const key of keysOf(paths)) node = node.at(key === ANY_KEY ? firstKey(node) : key);
  return node.exists ? node : undefined;
}

/** A value as a short word. A path that ends in `*` gives the member's name. */
export function wordAt(record: Node, paths: string | readonly string[] | undefined): string | undefined {
  if (typeof paths === 'string' && paths.endsWith(ANY_KEY)) {
    const holder = find(record, paths.slice(0, -2) || '.');
    return holder && firstKey(holder);
  }
  const value = find(record, paths)?.value;
  return typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean' ? `${value}` : undefined;
}

export function kindOf(record: Node, paths: string | readonly string[] | undefined): string {
  return typeof paths === 'string'
    ? (wordAt(record, paths) ?? '')
    : listOf(paths)
        .map((path) => wordAt(record, path) ?? '')
        .join('/');
}

/** What the first `*` of the pattern matched, or the whole kind if it has none. Null if it doesn't match. */
export function match(pattern: string, kind: string): string | null {
  const [opening = '', ...others] = pattern.split('*');
  const ending = others.pop();
  if (ending === undefined) return pattern === kind ? kind : null;
  if (!kind.startsWith(opening) || !kind.endsWith(ending) || kind.length < opening.length + ending.length) return null;
  let rest = kind.slice(opening.length, kind.length - ending.length);
  const matched = others[0] === undefined ? rest : rest.slice(0, rest.indexOf(others[0]));
  for (const part of others) {
    if (!rest.includes(part)) return null;
    rest = rest.slice(rest.indexOf(part) + part.length);
  }
  return matched;
}
