import type { JsonDocument } from '../../source/document';
import { isObject, type Key, memberOf, Node } from '../../source/node';

export type Path = readonly [Key, ...Key[]];

/** The first of these members that is neither missing nor null. */
export function firstOf(node: Node, ...keys: string[]): Node | null {
  for (const key of keys) if ((memberOf(node.value, key) ?? null) !== null) return node.at(key);
  return null;
}

export function firstPathIn(value: unknown, paths: readonly Path[]): Path | undefined {
  for (const path of paths) {
    let found = value;
    for (let index = 0; index < path.length && found !== undefined; index++) found = memberOf(found, path[index] ?? '');
    if (found !== undefined && found !== null) return path;
  }
  return undefined;
}

export function firstAt(node: Node, paths: readonly Path[] = []): Node | null {
  const path = firstPathIn(node.value, paths);
  return path ? node.at(...path) : null;
}

/** A document that is one record, such as a log's first line. Taking its members keeps them from becoming notes. */
export function wholeRecord(document: JsonDocument): Node {
  for (const key of document.keys) document.get(key);
  return Node.from(document.ref);
}

/** The members of an object, by name. */
export function membersOf(node: Node): [key: string, member: Node][] {
  return Object.keys(isObject(node.value) ? node.value : {}).map((key) => [key, node.at(key)]);
}

/** Recorded seconds, as milliseconds. */
export function secondsAt({ number }: Node): number | null {
  return number === undefined ? null : number * 1000;
}
