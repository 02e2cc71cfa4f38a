// Keeping a reader inside the folders that it was given.
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { realPath, statOrNull } from './disk';

/** By its spelling alone. */
export function isUnder(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** A missing file is placed by the nearest folder above it, which may lie behind a link, as /tmp does on macOS. */
function withoutLinks(path: string): string {
  let existing = resolve(path);
  while (!statOrNull(existing) && dirname(existing) !== existing) existing = dirname(existing);
  return statOrNull(existing) ? join(realPath(existing), relative(existing, path)) : resolve(path);
}

/** Links are resolved. Another machine's path is never looked at, as on Windows that would connect to it. */
export function isWithin(roots: readonly string[], path: string): boolean {
  const isRemote = resolve(path).startsWith('\\\\') && !roots.some((root) => isUnder(root, path));
  return !isRemote && roots.some((root) => isUnder(withoutLinks(root), withoutLinks(path)));
}
