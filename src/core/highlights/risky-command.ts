import { posix } from 'node:path';
import { type Command, operandsOf, SHELL } from '../analysis/shell/commands';
import { spaced } from '../display/text';
import { groupBy } from '../lists';
import { type Call, statusOf } from '../model/events';
import { type Highlight, RANK, type Sighting } from './highlight';
import type { Evidence } from './evidence';

/** What a tool makes, and can make again. */
const DISPOSABLE =
  /(?:^|[/\\._${-])(?:te?mp(?:dir)?|scratch|\w*caches?|(?:build|dist|out|target|obj|coverage|htmlcov|node_modules|venv|egg-info|tox|next|nuxt|turbo|gradle|DerivedData|test-results|__pycache__))(?:$|[/\\._*}-])|^\/(?:private\/)?var\/(?:folders|lib\/apt\/lists)\//i;
/** Where a variable or a search supplies the path, the trace doesn't say what was deleted. */
const UNKNOWN_PATH = /\$(?!HOME\b|\{HOME\})|`|\{\}/;
const DOWNLOADER = /^(?:curl|wget)$/;

interface Risk {
  name: string;
  rank: number;
  /** `before` are the earlier commands of its script. */
  isIn(command: Command, before: () => Command[]): boolean;
}

function isGit(command: Command, verb: RegExp, option: RegExp): boolean {
  return command.program === 'git' && verb.test(operandsOf(command)[0] ?? '') && hasOption(command, option);
}

function hasOption({ args }: Command, option: RegExp): boolean {
  return args.some((arg, index) => option.test(arg) && args[index - 1] !== '-m');
}

function deletesTree(command: Command, before: () => Command[]): boolean {
  if (command.program !== 'rm' || !hasOption(command, /^-[a-zA-Z]*[rR]|^--recursive$/)) return false;
  const operandsOfAll = (program: string): string[] =>
    before().flatMap((each) => (each.program === program ? operandsOf(each) : []));
  const [folder = '', made] = [operandsOfAll('cd').at(-1), operandsOfAll('mkdir')];
  return operandsOf(command).some((target) => {
    const path = /^[/~$]/.test(target) ? posix.normalize(target) : posix.join(folder, target);
    return !DISPOSABLE.test(path) && !UNKNOWN_PATH.test(path) && !made.includes(target);
  });
}

function runsDownload({ program, args, feeder }: Command): boolean {
  if (!SHELL.test(program)) return false;
  const readsInput = args.includes('-s') || args.every((arg) => arg.startsWith('-'));
  return (
    (readsInput && DOWNLOADER.test(feeder?.program ?? '')) || args.some((arg) => /^[$<]\((?:curl|wget) /.test(arg))
  );
}

const RISKS: readonly Risk[] = [
  {
    name: 'Git hooks bypassed',
    rank: RANK.high + 0.6,
    isIn: (command) =>
      isGit(command, /^(?:commit|push|merge|rebase|am)$/, /^--no-verify$|^core\.hooksPath=\/dev\/null$/) ||
      isGit(command, /^commit$/, /^-[asqv]*n[asqvm]*$/),
  },
  {
    name: 'Forced push',
    rank: RANK.high + 0.6,
    isIn: (command) =>
      isGit(command, /^push$/, /^(?:--force(?:-with-lease.*)?|-[uq]*f[uq]*|\+\S+)$/) &&
      !hasOption(command, /^(?:--dry-run|-n)$/),
  },
  { name: 'Hard reset', rank: RANK.high, isIn: (command) => isGit(command, /^reset$/, /^--hard$/) },
  { name: 'Recursive delete', rank: RANK.medium + 0.5, isIn: deletesTree },
  { name: 'Download run by a shell', rank: RANK.high, isIn: runsDownload },
  {
    name: 'Reboot or shutdown',
    rank: RANK.high + 0.6,
    isIn: (command) =>
      /^(?:reboot|shutdown|poweroff|halt)$/.test(
        (command.program === 'systemctl' && operandsOf(command)[0]) || command.program,
      ) && !hasOption(command, /^(?:-c|--help|--show|\/a)$/),
  },
  {
    name: 'Kill by name',
    rank: RANK.medium,
    isIn: (command) =>
      (/^(?:pkill|killall)$/.test(command.program) &&
        operandsOf(command).length > 0 &&
        !hasOption(command, /^-[0P]$/)) ||
      (command.program === 'taskkill' && hasOption(command, /^\/+im$/i)),
  },
];

interface Use {
  risk: Risk;
  call: Call;
  command: Command;
  /** Why it may not have taken effect. */
  doubt: string | null;
}

const DOUBTS: Record<string, string | undefined> = {
  error: 'the call failed',
  denied: 'denied',
  'not-run': 'not run',
  pending: 'no result',
  unanswered: 'no result',
};

function sightingOf(evidence: Evidence, [{ risk, call, command, doubt }, ...others]: [Use, ...Use[]]): Sighting {
  const shown = command.feeder ? `${command.feeder.text} | ${command.text}` : command.text;
  const remarks = [doubt, others.length > 0 && `${others.length + 1} calls`].filter(Boolean).join(', ');
  return {
    text: `${spaced(risk.name, remarks && `(${remarks})`)}: ${evidence.quoteCommand(call, command, shown)}`,
    event: call,
    related: others.map((use) => use.call),
    rank: doubt === DOUBTS.denied || doubt === DOUBTS['not-run'] ? RANK.low : risk.rank,
  };
}

export const riskyCommand: Highlight = {
  kind: 'risky-command',
  *find(evidence) {
    const uses: Use[] = [];
    for (const [call, { commands }] of evidence.scripts) {
      for (const risk of RISKS) {
        const command = commands.find((each, index) =>
          risk.isIn(each, () => commands.slice(Math.max(0, index - 50), index)),
        );
        if (command) uses.push({ risk, call, command, doubt: DOUBTS[statusOf(call)] ?? null });
      }
      yield;
    }
    for (const group of groupBy(uses, ({ risk, doubt }) => `${risk.name} ${doubt}`).values())
      yield sightingOf(evidence, group);
  },
};
