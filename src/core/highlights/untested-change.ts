import { spaced, splitPath } from '../display/text';
import { plural } from '../display/units';
import { type Highlight, RANK } from './highlight';

const CODE =
  /\.(?:[cm]?[jt]sx?|vue|svelte|py|rb|erb|go|rs|java|kts?|scala|swift|[ch]|[ch]pp|cc|cs|fs|php|exs?|erl|dart|lua|zig|hs|ml|clj|mm?|jl|r)$/i;
const SCRATCH = /^\/(?:private\/)?(?:tmp|var\/folders)\/[^/]+$/;

export const untestedChange: Highlight = {
  kind: 'untested-change',
  needsOneRun: true,
  *find(evidence) {
    const { calls, changes, testRuns } = evidence;
    const last = [...testRuns.values()].at(-1);
    if (!last) return;
    const isCode = (path: string): boolean => CODE.test(path) && !SCRATCH.test(path);
    const later = calls.slice(calls.indexOf(last.call) + 1).filter((call) => changes.get(call)?.some(isCode));
    const paths = [...new Set(later.flatMap((call) => changes.get(call)?.filter(isCode) ?? []))];
    const [[change], [path]] = [later, paths];
    const files =
      path && paths.length === 1 ? evidence.quote(splitPath(path).name, path) : plural(paths.length, 'code file');
    if (last.outcome === 'failed') {
      const failed = spaced('The last test run failed', last.words && `("${evidence.quote(last.words)}")`);
      const text = change
        ? `${failed}, and ${files} changed after it`
        : `${failed}: ${evidence.quoteCommand(last.call, last.command)}`;
      yield { text, event: last.call, related: later, rank: RANK.high + 0.5 };
    } else if (change) {
      const text = `${files} changed after the last test run`;
      yield { text, event: change, related: [last.call, ...later.slice(1)], rank: RANK.medium + 0.6 };
    }
  },
};
