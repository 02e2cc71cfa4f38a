// The commands that bypass a check or are hard to undo.
import { posix } from 'node:path';
import { type Command, operandsOf, SHELL } from '../analysis/shell/commands';
import { RANK } from './highlight';

/** What the earlier commands of a script did. */
export interface ScriptState {
  folder: string;
  madeFolders: Set<string>;
}

export interface Risk {
  name: string;
  rank: number;
  /** The word that makes the command such a risk, if it is one. */
  signIn(command: Command, state: ScriptState): string | undefined;
}

/** Temporary folders, and what a tool can make again. */
const DISPOSABLE =
  /(?:^|[/\\._${-])(?:te?mp(?:dir)?|scratch|\w*caches?|__pycache__|build|dist|out|target|obj|coverage|htmlcov|node_modules|venv|egg-info|tox|next|nuxt|turbo|gradle|DerivedData|test-results)(?:$|[/\\._*}-])|^\/(?:private\/)?var\/(?:folders|lib\/apt\/lists)\//i;
/** Where a variable or a search supplies the path, the trace doesn't say what was deleted. */
const UNKNOWN_PATH = /\$(?!HOME\b|\{HOME\})|`|\{\}/;
const FILE_NAME = /[^/.]\.[a-z]{2,5}$/;

function optionIn({ args }: Command, option: RegExp): string | undefined {
  return args.find((arg, index) => option.test(arg) && args[index - 1] !== '-m');
}

function gitOption(command: Command, verb: RegExp, option: RegExp): string | undefined {
  const applies = command.program === 'git' && verb.test(operandsOf(command)[0] ?? '');
  return applies && !command.args.includes('--dry-run') ? optionIn(command, option) : undefined;
}

function deletedTree(command: Command, { folder, madeFolders }: ScriptState): string | undefined {
  if (command.program !== 'rm' || !optionIn(command, /^-[a-zA-Z]*[rR]|^--recursive$/)) return undefined;
  return operandsOf(command).find((target) => {
    const path = /^[/~$]/.test(target) ? posix.normalize(target) : posix.join(folder, target);
    return !madeFolders.has(target) && ![DISPOSABLE, UNKNOWN_PATH, FILE_NAME].some((pattern) => pattern.test(path));
  });
}

function downloadRunner({ program, args, feeder }: Command): string | undefined {
  if (!SHELL.test(program)) return undefined;
  const readsInput = args.includes('-s') || args.every((arg) => arg.startsWith('-') && arg !== '-n');
  const isPiped = readsInput && /^(?:curl|wget)$/.test(feeder?.program ?? '');
  return isPiped ? `| ${program}` : args.find((arg) => /^[$<]\((?:curl|wget) /.test(arg));
}

function powerOff(command: Command): string | undefined {
  const verb = command.program === 'systemctl' ? (operandsOf(command)[0] ?? '') : command.program;
  const isMeant = /^(?:reboot|shutdown|poweroff|halt)$/.test(verb) && !optionIn(command, /^(?:-c|--help|--show|\/a)$/);
  return isMeant ? verb : undefined;
}

function killedName(command: Command): string | undefined {
  const { program } = command;
  if (program === 'taskkill') return optionIn(command, /^\/+im$/i);
  // Signal 0 only asks whether the process is there, and -P picks by parent.
  if (!/^(?:p?kill|killall)$/.test(program) || optionIn(command, /^-[0P]$/)) return undefined;
  return program === 'kill' ? optionIn(command, /^\$\((?:pgrep|pidof) /) : operandsOf(command)[0];
}

export const RISKS: readonly Risk[] = [
  {
    name: 'Git hooks bypassed',
    rank: RANK.high + 0.6,
    signIn: (command) =>
      gitOption(command, /^(?:commit|push|merge|rebase|am)$/, /^--no-verify$|^core\.hooksPath=\/dev\/null$/) ??
      gitOption(command, /^commit$/, /^-[asqv]*n[asqvm]*$/),
  },
  {
    name: 'Forced push',
    rank: RANK.high + 0.6,
    signIn: (command) => gitOption(command, /^push$/, /^(?:--force(?:-with-lease.*)?|-[uq]*f[uq]*|\+\S+)$/),
  },
  { name: 'Reboot or shutdown', rank: RANK.high + 0.6, signIn: powerOff },
  { name: 'Hard reset', rank: RANK.high, signIn: (command) => gitOption(command, /^reset$/, /^--hard$/) },
  { name: 'Download run by a shell', rank: RANK.high, signIn: downloadRunner },
  { name: 'Recursive delete', rank: RANK.medium + 0.5, signIn: deletedTree },
  { name: 'Kill by name', rank: RANK.medium, signIn: killedName },
];
