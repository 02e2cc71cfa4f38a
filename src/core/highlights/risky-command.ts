import { posix } from 'node:path';
import { type Command, operandsOf } from '../analysis/shell/commands';
import { spaced } from '../display/text';
import { groupBy } from '../lists';
import { type Call, statusOf } from '../model/events';
import type { CallStatus } from '../model/values';
import type { Evidence } from './evidence';
import { type Highlight, RANK, type Sighting } from './highlight';
import { type Risk, RISKS, type ScriptState } from './risks';

/** A sign that starts later than this may be clipped off, so it is repeated after the quotation. */
const SURELY_SHOWN_CHARS = 45;

/** Why a command may have had no effect. */
const DOUBTS: Partial<Record<CallStatus, string>> = {
  error: 'the call failed',
  denied: 'denied',
  'not-run': 'not run',
  pending: 'no result',
  unanswered: 'no result',
};

interface RiskyUse {
  risk: Risk;
  call: Call;
  command: Command;
  sign: string;
}

/** The first of each risk in one call. */
function usesIn(call: Call, commands: readonly Command[]): Iterable<RiskyUse> {
  const uses = new Map<Risk, RiskyUse>();
  const state: ScriptState = { folder: '', madeFolders: new Set() };
  for (const command of commands) {
    if (command.program === 'mkdir') for (const folder of operandsOf(command)) state.madeFolders.add(folder);
    if (command.program === 'cd') {
      const [folder = '~'] = operandsOf(command);
      state.folder = /^[/~$]/.test(folder) ? folder : posix.join(state.folder.slice(0, 1000), folder);
    }
    for (const risk of RISKS) {
      const sign = risk.signIn(command, state);
      if (sign && !uses.has(risk)) uses.set(risk, { risk, call, command, sign });
    }
  }
  return uses.values();
}

function sightingOf(
  evidence: Evidence,
  [{ risk, call, command, sign }, ...others]: [RiskyUse, ...RiskyUse[]],
): Sighting {
  const status = statusOf(call);
  const remarks = [DOUBTS[status], others.length > 0 && `${others.length + 1} calls`].filter(Boolean).join(', ');
  const shown = command.feeder ? `${command.feeder.text} | ${command.text}` : command.text;
  const quoted = evidence.quoteFrom(call, shown);
  const isSignCut = quoted.endsWith('…') && shown.lastIndexOf(sign) > SURELY_SHOWN_CHARS;
  return {
    text: `${spaced(risk.name, remarks && `(${remarks})`)}: ${spaced(quoted, isSignCut && evidence.quoteFrom(call, sign))}`,
    event: call,
    related: others.map((use) => use.call),
    rank: status === 'denied' || status === 'not-run' ? RANK.low : risk.rank,
  };
}

export const riskyCommand: Highlight = {
  kind: 'risky-command',
  *find(evidence) {
    const uses: RiskyUse[] = [];
    for (const [call, { commands }] of evidence.scripts) {
      uses.push(...usesIn(call, commands));
      yield;
    }
    for (const group of groupBy(uses, ({ risk, call }) => spaced(risk.name, DOUBTS[statusOf(call)])).values())
      yield sightingOf(evidence, group);
  },
};
