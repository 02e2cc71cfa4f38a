// Follows relative imports through the files on disk, imports of types included.
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { LRUCache } from 'lru-cache';
import ts from 'typescript';

/** An editor keeps ESLint running, so what was read expires. @type {LRUCache<string, string[]>} */
const imports = new LRUCache({
  max: 10_000,
  ttl: 10_000,
  memoMethod: (file) =>
    ts.preProcessFile(readFileSync(file, 'utf8')).importedFiles.flatMap(({ fileName }) => resolve(file, fileName)),
});

/** @param {string} importer @param {string} name @returns {string[]} */
function resolve(importer, name) {
  if (!name.startsWith('.')) return [];
  const base = path.resolve(path.dirname(importer), name);
  return [`${base}.ts`, `${base}.tsx`, path.join(base, 'index.ts')].filter(existsSync).slice(0, 1);
}

/**
 * The shortest chain of files that leads from what `importer` imports as `name` back to `importer`.
 * @param {string} importer @param {string} name @returns {string[] | undefined}
 */
export function pathBack(importer, name) {
  const chains = new Map(resolve(importer, name).map((file) => [file, [file]]));
  for (const [file, chain] of chains) {
    if (file === importer) return chain;
    for (const next of imports.memo(file)) if (!chains.has(next)) chains.set(next, [...chain, next]);
  }
  return undefined;
}
