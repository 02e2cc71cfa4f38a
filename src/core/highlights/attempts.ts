// What a call sets out to do, so that calls whose arguments differ in their details can be seen to be alike.
import { operationsOf } from '../analysis/files/operation';
import { pathKey } from '../analysis/files/touches';
import { type Command, INTERPRETER, operandsOf } from '../analysis/shell/commands';
import { TASK_TOOL } from '../analysis/shell/tests';
import { asksPerson } from '../analysis/tool-names';
import { pathIn, readToolUse } from '../analysis/tools';
import { splitPath } from '../display/paths';
import type { Call } from '../model/events';
import type { Evidence, Script } from './evidence';

export interface Attempt {
  /** Equal for alike attempts. */
  key: string;
  describe(): string;
  /** The call does nothing else that is likely to fail. */
  isAlone: boolean;
  isPiped?: boolean;
}

/** These prepare or look, and a failure of theirs is often just the answer "no". */
const INCIDENTAL =
  /^(?:cd|pushd|popd|export|set|source|\.|echo|printf|true|sleep|mkdir|pwd|cat|head|tail|ls|wc|find|sed|[ef]?grep|rg|diff|cmp|test|\[|which|type|command|pgrep|exit|git (?:add|status|log|diff|show|grep))$/;
const HAS_VERBS = /^(?:git|gh|docker|kubectl|pip3?|uv|apt(?:-get)?|brew|bundle|terraform|systemctl)$/;

/** "git commit", "npm run build", "python train.py". Code that is given inline is like no other code. */
function nameOf(command: Command, script: string): string {
  const { program, args } = command;
  const [verb, object] = operandsOf(command);
  if (INTERPRETER.test(program))
    return verb && !args.includes('-c') && !args.includes('-e') ? `${program} ${verb}` : script;
  if (!verb || !(HAS_VERBS.test(program) || TASK_TOOL.test(program))) return program;
  return object && (program === 'gh' || /^(?:run|compose)$/.test(verb))
    ? `${program} ${verb} ${object}`
    : `${program} ${verb}`;
}

function scriptAttempts(evidence: Evidence, { text, commands }: Script): Attempt[] {
  const feeders = new Set(commands.map(({ feeder }) => feeder));
  const named = commands
    .filter(({ feeder }) => !feeder)
    .map((command) => ({ command, name: nameOf(command, text) }))
    .filter(({ name }) => !INCIDENTAL.test(name));
  return named.map(({ command, name }) => ({
    key: `run ${name}`,
    describe: () => evidence.quote(name, text),
    isAlone: named.length === 1 && command === commands.at(-1),
    isPiped: feeders.has(command),
  }));
}

/** In the order made. */
export function attemptsOf(evidence: Evidence, call: Call): Attempt[] {
  const script = evidence.scripts.get(call);
  if (script) return scriptAttempts(evidence, script);
  if (asksPerson(call.name)) return [];
  const onPath = (verb: string, path: string): Attempt => ({
    key: `${verb} ${pathKey(path)}`,
    describe: () => `${verb} ${evidence.quote(splitPath(path).name, path)}`,
    isAlone: true,
  });
  const changed = evidence.changes.get(call);
  if (changed) return changed.map((path) => onPath('Changing', path));
  const operations = operationsOf(call);
  if (operations.length > 0)
    return operations.map(({ kind, path }) => onPath(kind === 'read' ? 'Reading' : 'Changing', path));
  const { action, input } = readToolUse(call);
  // An edit may fail for lack of the very arguments that would make it one.
  const path = /edit|replace|write/i.test(call.name) ? pathIn(input) : null;
  if (path) return [onPath('Changing', path)];
  const code = action.kind === 'shell' ? action.command : '';
  return [{ key: `call ${call.name} ${code}`, describe: () => evidence.quote(call.name), isAlone: true }];
}
