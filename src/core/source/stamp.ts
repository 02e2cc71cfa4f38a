import { statSync } from 'node:fs';

/** Changes when the file or its permissions do; null if there is none to be seen. */
export function stampOf(path: string): string | null {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats ? [path, stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs].join(':') : null;
  } catch {
    return null;
  }
}
