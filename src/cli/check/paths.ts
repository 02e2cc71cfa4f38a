import { relative, sep } from 'node:path';
import { isUnder } from '../../core';

/** From the working folder, with forward slashes, as code hosts match paths; null for a file outside it. */
export function repositoryPath(path: string): string | null {
  return isUnder('.', path) ? relative('.', path).replaceAll(sep, '/') : null;
}
