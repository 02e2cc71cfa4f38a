import type { Damage } from '../source/damage';
import { EventLocator } from './causes/reach';
import type { Report, Rule } from './rule';
import { withLostHistory } from './support/lost-history';

function reportOf({ kind, at: ref, extent, message }: Damage): Report {
  if (kind === 'oversized' || kind === 'deep') return { ref, message: `Not read: ${message}.` };
  if (kind === 'syntax') {
    const remedy = { kind: 'drop-damage', extent } as const;
    return { ref, message: `Invalid JSON: ${message}, so part of the trace can't be read.`, remedy };
  }
  return {
    ref,
    message: `Invalid JSON: ${message}; other readers may refuse the file.`,
    remedy: kind === 'joined' ? { kind: 'part-records', second: ref } : { kind: 'replace-bytes', first: ref },
  };
}

export const invalidJson: Rule = {
  id: 'invalid-json',
  severity: 'error',
  label: 'Every record is valid JSON',
  help: {
    meaning:
      'A record is not valid JSON in UTF-8, or is past the limit on size or nesting. The whole records around it are still read.',
    cause:
      'Two writers shared the file, it was copied while being written, or the machine stopped before its data reached the disk.',
    fix: 'If this is a copy, take it again once the run has ended. In a writer, append each record with one write.',
    repair: 'A repair parts joined records, replaces stray bytes, or drops a torn record.',
  },
  seesDamage: true,
  survivesGuess: true,
  cannotJudge: () => null,
  check(context) {
    const { trace, growing, keep } = context;
    const damage = growing ? trace.damage : [...trace.damage, ...trace.tails.values()];
    const reports = damage.filter(({ kind }) => kind !== 'truncated').map(reportOf);
    return withLostHistory(context, reports, ({ remedy }) =>
      remedy?.kind === 'drop-damage' ? keep(EventLocator).reachOf(remedy.extent) : undefined,
    );
  },
};
