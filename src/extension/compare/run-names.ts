import type { Both } from '../../core';

/** The files' names, with as many folders before them as it takes to tell them apart. */
export function runNames(paths: Both<string>): Both<string> {
  const [a, b] = [paths.a.split('/'), paths.b.split('/')];
  let depth = 1;
  while (depth < Math.max(a.length, b.length) && a.at(-depth) === b.at(-depth)) depth++;
  const nameOf = (steps: string[]): string => {
    const kept = paths.a === paths.b ? steps.slice(-1) : steps.slice(-depth);
    return (kept.length > 2 ? [kept[0], '…', kept.at(-1)] : kept).join('/');
  };
  return { a: nameOf(a), b: nameOf(b) };
}
