// What the highlights and the overview share, read in one pass. It holds commands' text, so it is not kept.
import type { Ledger } from '../analysis/context/ledger';
import type { Pricing } from '../analysis/cost/pricing';
import { operationsOfAction } from '../analysis/files/operation';
import { pathKey } from '../analysis/files/touches';
import { SequentialReader } from '../analysis/search/sequential-reader';
import { resultText } from '../analysis/search/texts';
import { type Command, commandsIn } from '../analysis/shell/commands';
import { testReportIn } from '../analysis/shell/test-reports';
import { mayRunTests, printsFiles, runsTests } from '../analysis/shell/tests';
import { mayRunOrWrite } from '../analysis/tool-names';
import { toolUseOf } from '../analysis/tools';
import { oneLine } from '../display/text';
import { decodeJson } from '../model/body';
import { type Call, statusOf } from '../model/events';
import { recordedChanges } from '../model/file-changes';
import { walk } from '../model/placement';
import type { Trace } from '../model/trace';

const QUOTED_CHARS = 60;

export interface Script {
  text: string;
  commands: Command[];
}

export interface TestRun {
  call: Call;
  command: Command;
  outcome: 'passed' | 'failed' | 'unknown';
  /** What the runner said: "11 failures". */
  words: string | null;
}

function testRunOf(call: Call, commands: Command[], reader: SequentialReader): TestRun | null {
  const known = commands.filter(runsTests);
  const command = known.at(-1) ?? (commands.some(printsFiles) ? undefined : commands.findLast(mayRunTests));
  if (!command) return null;
  // Tests that are run with and without a change fail on purpose.
  if (commands.some(({ program, args }) => program === 'git' && args[0] === 'stash'))
    return { call, command, outcome: 'unknown', words: null };
  const report = testReportIn(resultText(reader.read(call.output)));
  if (!report && known.length === 0) return null;
  if (report?.hasFailed) return { call, command, outcome: 'failed', words: report.words };
  // An exit status is the last command's, and not every format's "ok" means an exit status of 0.
  if (statusOf(call) === 'error' && command === commands.at(-1))
    return { call, command, outcome: 'failed', words: null };
  return { call, command, outcome: report ? 'passed' : 'unknown', words: report?.words ?? null };
}

/** Hides what must not be shown of a whole text. */
export type Mask = (text: string) => string;

export class Evidence {
  /** Of all agents: in the order of their starts if each has one, or else in reading order. */
  readonly calls: Call[] = [];
  readonly scripts = new Map<Call, Script>();
  /** The paths that a call changed, unless it failed. */
  readonly changes = new Map<Call, string[]>();
  readonly testRuns = new Map<Call, TestRun>();
  lastTest: TestRun | null = null;

  constructor(
    readonly trace: Trace,
    readonly pricing: Pricing,
    readonly ledgers: readonly Ledger[],
    private readonly mask: Mask,
  ) {}

  *read(): Iterable<void> {
    const { calls, trace } = this;
    for (const { event } of walk(trace.main.events, ({ kind }) => kind !== 'fold')) {
      if (event.kind === 'call') calls.push(event);
      if (event.id % 1024 === 0) yield;
    }
    // A sub-agent's work is listed under its call, though it may go on in the background.
    if (calls.every(({ at }) => at !== null)) calls.sort((a, b) => (a.at ?? 0) - (b.at ?? 0));
    const reader = new SequentialReader(trace, null);
    for (const call of calls) {
      if (!mayRunOrWrite(call.name) && !call.extra?.changes) continue;
      this.readCall(call, reader);
      yield;
    }
  }

  /**
   * Text of the trace, masked and then clipped. For a part of a longer text give that too: a secret may reach across
   * the part's ends, and then the masked whole is shown instead.
   */
  quote(part: string, whole = part, length = QUOTED_CHARS): string {
    const masked = this.mask(whole);
    const maskedPart = part === whole ? masked : this.mask(part);
    return oneLine(masked === whole || masked.includes(maskedPart) ? maskedPart : masked, length);
  }

  /** A part of a call's script. */
  quoteFrom(call: Call, part: string): string {
    return this.quote(part, this.scripts.get(call)?.text);
  }

  private readCall(call: Call, reader: SequentialReader): void {
    const { action } = toolUseOf(call.name, decodeJson(reader.read(call.input)));
    const status = statusOf(call);
    if (status === 'ok' || status === 'unknown') {
      const written = operationsOfAction(action, recordedChanges(call)).filter(({ kind }) => kind !== 'read');
      // A copy: a path cut from a patch would keep the whole patch alive.
      const paths = written.flatMap(({ path }) => (path ? structuredClone(pathKey(path)) : []));
      if (paths.length > 0) this.changes.set(call, paths);
    }
    if (action.kind !== 'shell' || action.language !== 'bash') return;
    const commands = commandsIn(action.command);
    this.scripts.set(call, { text: action.command, commands });
    const run = status !== 'denied' && status !== 'not-run' && testRunOf(call, commands, reader);
    if (run) this.testRuns.set(call, (this.lastTest = run));
  }
}
