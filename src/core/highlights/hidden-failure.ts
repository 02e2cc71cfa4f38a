import { SequentialReader } from '../analysis/search/sequential-reader';
import { resultText } from '../analysis/search/texts';
import type { Command } from '../analysis/shell/commands';
import { plural } from '../display/units';
import { groupBy } from '../lists';
import { type Call, statusOf } from '../model/events';
import type { Evidence } from './evidence';
import { type Highlight, RANK, type Sighting } from './highlight';

/** As Bash and dash, or as zsh, word it. */
const NOT_FOUND = /^(?:\S+: )?(?:(?:line )?\d+: )?(\S+): (?:command )?not found\r?$|^\S+ command not found: (\S+)/gm;

function andOthers(calls: readonly unknown[]): string {
  return calls.length > 0 ? `, and ${plural(calls.length, 'more such call')}` : '';
}

function* failedTests(evidence: Evidence): Iterable<Sighting> {
  const runs = [...evidence.testRuns.values()];
  const [first, ...others] = runs.filter(({ call, outcome }) => outcome === 'failed' && statusOf(call) === 'ok');
  if (!first) return;
  const { call, command, words } = first;
  const report = words ? `"${evidence.quote(words)}"` : 'that tests failed';
  const filter = evidence.scripts.get(call)?.commands.find(({ feeder }) => feeder === command);
  const shown =
    evidence.quoteFrom(call, command.text) + (filter ? ` | ${evidence.quoteFrom(call, filter.program)}` : '');
  yield {
    text: `A call counts as ok, but its output says ${report}: ${shown}${andOthers(others)}`,
    event: call,
    related: others.map((run) => run.call),
    rank: evidence.lastTest?.outcome === 'passed' ? RANK.medium + 0.8 : RANK.high + 0.4,
  };
}

/** Asking for a version, or having a fallback ready, is a way of looking whether a program is there. */
function isProbe({ args, text }: Command, script: string): boolean {
  const line = script.slice(script.indexOf(text)).split('\n', 1)[0] ?? '';
  return args.some((arg) => /^(?:-{0,2}version|-[vVh]|--help)$/.test(arg)) || line.includes('||');
}

function* missingCommands(evidence: Evidence): Iterable<Sighting | undefined> {
  const reader = new SequentialReader(evidence.trace, /not found/);
  const missing: { call: Call; program: string }[] = [];
  for (const [call, { commands, text }] of evidence.scripts) {
    // A command that stands alone gives the call its own exit status.
    if (commands.length < 2 || statusOf(call) !== 'ok') continue;
    const names = new Set(
      Array.from(resultText(reader.read(call.output)).matchAll(NOT_FOUND), ([, bash, zsh]) => bash ?? zsh),
    );
    // Only a program that this very call ran, since a log that it prints may tell of any other.
    const command = commands.find(({ program }) => names.has(program));
    if (command && !isProbe(command, text)) missing.push({ call, program: command.program });
    yield;
  }
  for (const [program, [{ call }, ...others]] of groupBy(missing, (each) => each.program)) {
    const name = evidence.quoteFrom(call, program);
    const text = `A call counts as ok, but its output says that the command "${name}" was not found${andOthers(others)}`;
    yield { text, event: call, related: others.map((each) => each.call), rank: RANK.medium };
  }
}

export const hiddenFailure: Highlight = {
  kind: 'hidden-failure',
  *find(evidence) {
    yield* failedTests(evidence);
    yield* missingCommands(evidence);
  },
};
