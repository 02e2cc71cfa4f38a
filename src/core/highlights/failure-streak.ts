import { type Command, operandsOf } from '../analysis/shell/commands';
import { asksPerson, readToolUse } from '../analysis/tools';
import { splitPath } from '../display/text';
import { type Call, statusOf } from '../model/events';
import { isFailure } from '../model/values';
import type { Evidence } from './evidence';
import { type Highlight, RANK, type Sighting } from './highlight';

const MIN_FAILURES = 3;
/** These prepare or look, and a failure of theirs is often just the answer "no". */
const INCIDENTAL =
  /^(?:cd|pushd|popd|export|set|source|\.|echo|printf|true|sleep|pwd|cat|head|tail|ls|wc|find|sed|[ef]?grep|rg|diff|cmp|test|\[|which|type|command|pgrep|exit|git (?:status|log|diff|show|grep))$/;
const HAS_VERBS =
  /^(?:git|gh|npm|pnpm|yarn|bun|cargo|go|docker|kubectl|make|pip3?|uv|apt(?:-get)?|brew|bundle|rake|rails|dotnet|mvnw?|gradlew?|terraform|systemctl|python[\d.]*|node|ruby|bash|sh)$/;

/** What a call attempts. Calls of one tool with the same `name` are alike. */
interface Attempt {
  name: string;
  /** The text that the name is cut from. */
  source: string;
}

interface Streak extends Attempt {
  calls: [Call, ...Call[]];
  success?: Call;
}

/** "git commit", "npm run build", "python train.py". Code that is given inline is like no other code. */
function nameOf(command: Command, script: string): string {
  const { program, args } = command;
  if (!HAS_VERBS.test(program)) return program;
  const [verb, object] = operandsOf(command);
  if (program !== 'git' && (!verb || args.includes('-c') || args.includes('-e'))) return script;
  return [program, verb, (program === 'gh' || /^(?:run|compose)$/.test(verb ?? '')) && object]
    .filter(Boolean)
    .join(' ');
}

/** In the order made. */
function attemptsOf(evidence: Evidence, call: Call): Attempt[] {
  const script = evidence.scripts.get(call);
  if (script) {
    const names = script.commands.filter(({ feeder }) => !feeder).map((command) => nameOf(command, script.text));
    return names.filter((name) => !INCIDENTAL.test(name)).map((name) => ({ name, source: script.text }));
  }
  const { action } = readToolUse(call);
  if (action.kind === 'shell') return [{ name: action.command, source: action.command }];
  const path = action.kind !== 'search' && 'path' in action ? action.path : null;
  return [{ name: path ?? '', source: path ?? '' }];
}

function sightingOf(evidence: Evidence, { name, source, calls, success }: Streak): Sighting {
  const [first, ...others] = calls;
  const tool = evidence.quote(first.name);
  const subject = evidence.scripts.has(first)
    ? evidence.quote(name, source)
    : name
      ? `${tool} of ${evidence.quote(splitPath(name).name, source)}`
      : tool;
  const denied = calls.filter((call) => statusOf(call) === 'denied').length;
  const verb = denied === 0 ? 'failed' : denied === calls.length ? 'was denied' : 'failed or was denied';
  const isRoutine = success && evidence.testRuns.has(first);
  return {
    text: `${subject} ${verb} ${calls.length} times in a row, ${success ? 'then succeeded' : 'and did not succeed afterwards'}`,
    event: first,
    related: success ? [...others, success] : others,
    rank:
      (isRoutine ? RANK.low : success && calls.length < 5 ? RANK.medium : RANK.high) + Math.min(0.9, calls.length / 10),
  };
}

/** Calls of one response were all made before any of them had failed. */
function isStreak({ calls }: Streak): boolean {
  return calls.length >= MIN_FAILURES && calls.some(({ round }) => !round || round !== calls[0].round);
}

export const failureStreak: Highlight = {
  kind: 'failure-streak',
  needsOneRun: true,
  *find(evidence) {
    const streaks: Streak[] = [];
    /** By tool, then by name. */
    const open = new Map<string, Map<string, Streak>>();
    for (const call of evidence.calls) {
      const status = statusOf(call);
      const ofTool = open.get(call.name) ?? new Map<string, Streak>();
      if (isFailure(status) && !asksPerson(call.name)) {
        const attempt = attemptsOf(evidence, call).at(-1);
        if (attempt && !ofTool.get(attempt.name)?.calls.push(call)) {
          const streak: Streak = { ...attempt, calls: [call] };
          open.set(call.name, ofTool.set(attempt.name, streak));
          streaks.push(streak);
        }
      } else if (status === 'ok' && ofTool.size > 0) {
        for (const { name } of attemptsOf(evidence, call)) {
          const streak = ofTool.get(name);
          if (streak) streak.success = call;
          ofTool.delete(name);
        }
      }
      yield;
    }
    for (const streak of streaks) if (isStreak(streak)) yield sightingOf(evidence, streak);
  },
};
