import { closest } from 'fastest-levenshtein';
import { oneLine, quote } from '../../display/text';
import type { Builder } from '../../model/builder';
import { prettyJson } from '../../model/content';
import type { Claim, Expectation } from '../../model/script';
import { isObject, nameRef, type Node } from '../../source/node';

interface Kind {
  takes: string;
  claimOf: (value: unknown) => Claim | null;
}

function fileKind(exists: boolean): Kind {
  return {
    takes: 'a path',
    claimOf: (path) => (typeof path === 'string' && path !== '' ? { kind: 'file', path, exists } : null),
  };
}

const KINDS = new Map<string, Kind>([
  ['workspace_file_absent', fileKind(false)],
  ['workspace_file_present', fileKind(true)],
  [
    'max_model_requests',
    {
      takes: 'a whole number from 0 up',
      claimOf: (limit) =>
        typeof limit === 'number' && Number.isInteger(limit) && limit >= 0 ? { kind: 'requests', limit } : null,
    },
  ],
]);

const SKIPPED = 'The runner skips it in silence, so it can never fail.';

function shown(node: Node): string {
  return oneLine(prettyJson(node.value), 60);
}

function readExpectation(builder: Builder, key: string, node: Node): Expectation {
  const name = oneLine(key, 80);
  const kind = KINDS.get(key);
  const claim = kind?.claimOf(node.value) ?? null;
  if (!claim) {
    const problem = kind
      ? `${name} takes ${kind.takes}, not ${shown(node)}.`
      : `${quote(name)} is not an invariant; did you mean "${closest(name, [...KINDS.keys()])}"?`;
    const event = builder.marker(node, 'damage', `Invalid invariant ${name}`);
    builder.fault('invalid-invariant', kind ? node : nameRef(node), `${problem} ${SKIPPED}`, { event });
  }
  return { name, ref: node.ref(), claim };
}

/** An entry may declare several invariants, one a key. */
export function readInvariants(builder: Builder, list: Node): Expectation[] {
  if (list.exists && !Array.isArray(list.value)) {
    builder.fault('invalid-invariant', list, `"invariants" must be a list, not ${shown(list)}. ${SKIPPED}`);
  }
  return list.items().flatMap((entry) => {
    if (isObject(entry.value))
      return Object.keys(entry.value).map((key) => readExpectation(builder, key, entry.at(key)));
    builder.fault('invalid-invariant', entry, `An invariant must be an object, not ${shown(entry)}. ${SKIPPED}`);
    return [];
  });
}
