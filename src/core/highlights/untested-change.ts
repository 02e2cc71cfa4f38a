import { mayRunTests } from '../analysis/shell/tests';
import { splitPath } from '../display/paths';
import { spaced } from '../display/text';
import { plural } from '../display/units';
import type { Call } from '../model/events';
import type { Evidence } from './evidence';
import { type Highlight, RANK } from './highlight';

const CODE =
  /\.(?:[cm]?[jt]sx?|vue|svelte|py|rb|erb|go|rs|java|kts?|scala|swift|[ch]|[ch]pp|cc|cs|fs|php|exs?|erl|dart|lua|zig|hs|ml|clj|mm?|jl|r)$/i;
const SCRATCH = /^\/(?:private\/)?tmp\/[^/]+$/;

function isCode(path: string): boolean {
  return CODE.test(path) && !SCRATCH.test(path);
}

/** Tests can be run in ways that are not known here, and nothing is said of a run that may have used one. */
function mayHaveTested({ scripts }: Evidence, call: Call): boolean {
  const commands = scripts.get(call)?.commands ?? [];
  return (
    /test/i.test(call.name) ||
    call.extra?.logIsMissing === true ||
    commands.some((command) => mayRunTests(command) && /test|spec|check|verify|\bci\b/i.test(command.text))
  );
}

export const untestedChange: Highlight = {
  kind: 'untested-change',
  needsOneRun: true,
  *find(evidence) {
    const { calls, changes, lastTest } = evidence;
    if (!lastTest) return;
    const later = calls.slice(calls.indexOf(lastTest.call) + 1);
    if (later.some((call) => mayHaveTested(evidence, call))) return;
    const changing = later.filter((call) => changes.get(call)?.some(isCode));
    const [path = '', ...more] = new Set(changing.flatMap((call) => changes.get(call)?.filter(isCode) ?? []));
    const files = more.length === 0 ? evidence.quote(splitPath(path).name, path) : plural(more.length + 1, 'code file');
    const [change, ...others] = changing;
    const { call, command, outcome, words } = lastTest;
    if (outcome === 'failed') {
      const failed = spaced('The last test run failed', words && `("${evidence.quote(words)}")`);
      const rest = change ? `, and ${files} changed after it` : `: ${evidence.quoteFrom(call, command.text)}`;
      yield { text: failed + rest, event: call, related: changing, rank: RANK.high + 0.5 };
    } else if (change) {
      const text = `${files} changed after the last test run`;
      yield { text, event: change, related: [call, ...others], rank: RANK.medium + 0.6 };
    }
  },
};
