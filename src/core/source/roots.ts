// Keeping a reader inside the folders that it was given.
import { isAbsolute, relative, resolve, sep } from 'node:path';
import { realPath, statOrNull } from './disk';

/** By its spelling alone. */
export function isUnder(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** Links are resolved. Another machine's path is never looked at, as on Windows that would connect to it. */
export function isWithin(roots: readonly string[], path: string): boolean {
  const real = (each: string): string => (statOrNull(each) ? realPath(each) : resolve(each));
  const isRemote = resolve(path).startsWith('\\\\') && !roots.some((root) => isUnder(root, path));
  return !isRemote && roots.some((root) => isUnder(real(root), real(path)));
}
