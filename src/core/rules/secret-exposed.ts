import type { Report, Rule } from './rule';
import { ByteScan, type SeenSecret } from '../secrets/byte-scan';
import { SplitSecrets } from '../secrets/split-secrets';

const MAX_RELATED = 10;

export const secretExposed: Rule = {
  id: 'secret-exposed',
  severity: 'warning',
  label: 'No key or token is exposed',
  help: {
    meaning:
      'The trace holds a well-known kind of key or token, or a private key. Whoever gets the file gets the secret.',
    cause: 'A tool printed the environment or a credentials file, or a key was pasted into a prompt.',
    fix: 'Revoke the key. To share the trace, export it with redaction.',
    repair: 'A repair masks the key in a copy of the trace.',
  },
  // A key in a damaged record has leaked all the same.
  seesDamage: true,
  survivesGuess: true,
  cannotJudge: () => null,
  prepare: ({ keep }) => keep(ByteScan).catchUp(),
  check({ trace, growing, keep }) {
    const isWhole = ({ ref }: SeenSecret): boolean =>
      !growing || ref.start < (trace.tails.get(ref.file)?.extent.start ?? Infinity);
    const stored = keep(ByteScan)
      .results()
      .flatMap(({ secrets }) => secrets.filter(isWhole));
    const split = keep(SplitSecrets).all();
    // One fragment may hold enough of a key to be taken for a shorter one.
    const isPart = ({ identity }: SeenSecret): boolean =>
      split.some((whole) => whole.identity !== identity && whole.identity.startsWith(identity));

    const reports = new Map<string, Report>();
    for (const secret of [...stored.filter((seen) => !isPart(seen)), ...split]) {
      const { ref, event, kind, prefix, identity } = secret;
      const { related, remedy } = reports.get(identity) ?? {};
      if (remedy?.kind === 'mask-key' && !event) remedy.places.push(ref);
      if (related && related.length < MAX_RELATED && !event) related.push({ ref, message: 'The same secret' });
      if (related) continue;
      const message = `The trace holds ${kind} (${prefix}…)${event ? ', split over fragments' : ''}; revoke it, and redact the file before you share it.`;
      const mask = event ? undefined : { kind: 'mask-key' as const, prefix, places: [ref] };
      reports.set(identity, { ref, event, message, related: [], secret: identity, remedy: mask });
    }
    return reports.values();
  },
};
