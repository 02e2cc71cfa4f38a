import type { JsonDocument } from '../../source/document';
import { type Key, Node, valueAt } from '../../source/node';

export type Path = readonly [Key, ...Key[]];

/** The first of these members that is neither missing nor null. */
export function firstOf(node: Node, ...keys: string[]): Node | null {
  const key = keys.find((each) => (valueAt(node.value, each) ?? null) !== null);
  return key === undefined ? null : node.at(key);
}

export function firstPathIn(value: unknown, paths: readonly Path[]): Path | undefined {
  return paths.find((path) => (valueAt(value, ...path) ?? null) !== null);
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
