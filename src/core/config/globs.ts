import { dirname, relative, resolve, sep } from 'node:path';
import picomatch from 'picomatch';

/** Whether a trace is among the globs, which are relative to the config. One that starts with `!` leaves files out. */
export function coverOf(globs: readonly string[], configPath: string): (tracePath: string) => boolean {
  const wanted = globs.filter((glob) => !glob.startsWith('!'));
  const ignore = globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1));
  const fits = picomatch(wanted.length > 0 ? wanted : '**', { dot: true, ignore });
  return (tracePath) =>
    [relative(dirname(resolve(configPath)), resolve(tracePath)), resolve(tracePath)].some((path) =>
      fits(path.replaceAll(sep, '/')),
    );
}
