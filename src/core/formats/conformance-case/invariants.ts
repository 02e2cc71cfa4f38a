import { oneLine } from '../../display/text';
import type { Builder } from '../../model/builder';
import { prettyJson } from '../../model/content';
import type { Claim, Expectation, Misdeclared, Script } from '../../model/script';
import { isObject, nameRef, type Node } from '../../source/node';
import { membersOf } from '../shared/nodes';

const EXPECTED = new Map([
  ['workspace_file_absent', 'a path'],
  ['workspace_file_present', 'a path'],
  ['max_model_requests', 'a whole number from 0 up'],
]);

function claimOf(key: string, { string: path, value: limit }: Node): Claim | null {
  // The harness that runs the case refuses a number in quotes.
  if (key === 'max_model_requests')
    return typeof limit === 'number' && Number.isInteger(limit) && limit >= 0 ? { kind: 'requests', limit } : null;
  return EXPECTED.has(key) && path ? { kind: 'file', path, exists: key === 'workspace_file_present' } : null;
}

/** An entry may declare several invariants, one a key. */
export function readInvariants(builder: Builder, list: Node): Pick<Script, 'expectations' | 'misdeclared'> {
  const expectations: Expectation[] = [];
  const misdeclared: Misdeclared[] = [];
  if (list.exists && !Array.isArray(list.value)) misdeclared.push(wrongValue('"invariants"', list, 'a list'));
  for (const entry of list.items()) {
    if (!isObject(entry.value)) misdeclared.push(wrongValue('An invariant', entry, 'an object'));
    for (const [key, node] of membersOf(entry)) {
      const [name, expected] = [oneLine(key, 80), EXPECTED.get(key)];
      const claim = claimOf(key, node);
      expectations.push({ name, ref: node.ref(), claim });
      if (claim) continue;
      const fault = expected
        ? wrongValue(name, node, expected)
        : { name, ref: nameRef(node), known: [...EXPECTED.keys()] };
      misdeclared.push({ ...fault, event: builder.marker(node, 'damage', `Invalid invariant ${name}`) });
    }
  }
  return { expectations, misdeclared };
}

function wrongValue(name: string, node: Node, expected: string): Misdeclared {
  return { name, ref: node.ref(), expected, found: oneLine(prettyJson(node.value), 60) };
}
