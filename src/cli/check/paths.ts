import { isAbsolute, relative, sep } from 'node:path';

/** From the working folder, with forward slashes, as code hosts match paths; null for a file outside it. */
export function repositoryPath(path: string): string | null {
  const inside = relative(process.cwd(), path);
  return isAbsolute(inside) || inside.startsWith(`..${sep}`) ? null : inside.replaceAll(sep, '/');
}
