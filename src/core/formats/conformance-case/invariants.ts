import { oneLine } from '../../display/text';
import type { Builder } from '../../model/builder';
import { prettyJson } from '../../model/content';
import type { Claim, Expectation, Misdeclared, Script } from '../../model/script';
import { isObject, nameRef, type Node } from '../../source/node';

interface Kind {
  expected: string;
  claimOf: (value: unknown) => Claim | null;
}

function fileKind(exists: boolean): Kind {
  return {
    expected: 'a path',
    claimOf: (path) => (typeof path === 'string' && path !== '' ? { kind: 'file', path, exists } : null),
  };
}

const KINDS = new Map<string, Kind>([
  ['workspace_file_absent', fileKind(false)],
  ['workspace_file_present', fileKind(true)],
  [
    'max_model_requests',
    {
      expected: 'a whole number from 0 up',
      claimOf: (limit) =>
        typeof limit === 'number' && Number.isInteger(limit) && limit >= 0 ? { kind: 'requests', limit } : null,
    },
  ],
]);

/** An entry may declare several invariants, one a key. */
export function readInvariants(builder: Builder, list: Node): Pick<Script, 'expectations' | 'misdeclared'> {
  const expectations: Expectation[] = [];
  const misdeclared: Misdeclared[] = [];
  if (list.exists && !Array.isArray(list.value)) misdeclared.push(wrongValue('"invariants"', list, 'a list'));
  for (const entry of list.items()) {
    if (!isObject(entry.value)) misdeclared.push(wrongValue('An invariant', entry, 'an object'));
    for (const key of isObject(entry.value) ? Object.keys(entry.value) : []) {
      const [name, node, kind] = [oneLine(key, 80), entry.at(key), KINDS.get(key)];
      const claim = kind?.claimOf(node.value) ?? null;
      expectations.push({ name, ref: node.ref(), claim });
      if (claim) continue;
      const fault = kind
        ? wrongValue(name, node, kind.expected)
        : { name, ref: nameRef(node), known: [...KINDS.keys()] };
      misdeclared.push({ ...fault, event: builder.marker(node, 'damage', `Invalid invariant ${name}`) });
    }
  }
  return { expectations, misdeclared };
}

function wrongValue(name: string, node: Node, expected: string): Misdeclared {
  return { name, ref: node.ref(), expected, found: oneLine(prettyJson(node.value), 60) };
}
