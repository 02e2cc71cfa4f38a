// Turns the entries of "invariants" into declarations.
import { oneLine } from '../display/text';
import {
  BUDGETS,
  type CallPattern,
  type Claim,
  type Declaration,
  type Mistake,
  type Pattern,
} from '../rules/declared/declarations';
import { isObject, nameRef, type Node } from '../source/node';
import { coverOf } from './globs';
import { callPatternSchema, CLAIMS, invariantSchema } from './schema';

const RELATIONS = ['preceded_by', 'followed_by'] as const;

function patternOf(node: Node, isWhole = false): Pattern | null {
  return node.string ? { regex: new RegExp(isWhole ? `^(?:${node.string})$` : node.string), ref: node.ref() } : null;
}

function callPatternOf(node: Node): CallPattern {
  const { tool, input, output, status } = callPatternSchema.parse(node.value);
  const conditions = [
    input && `input /${oneLine(input, 80)}/`,
    output && `output /${oneLine(output, 80)}/`,
    status && `status ${status}`,
  ].filter(Boolean);
  return {
    tool: patternOf(node.at('tool'), true),
    input: patternOf(node.at('input')),
    output: patternOf(node.at('output')),
    status: status ?? null,
    label: `${oneLine(tool ?? 'any call', 80)}${conditions.length > 0 ? ` (${conditions.join(', ')})` : ''}`,
  };
}

function exclusionBy(globs: string[], configPath: string): Declaration['excludes'] {
  const covers = coverOf(globs, configPath);
  return (tracePath) => (covers(tracePath) ? null : `It applies only to ${oneLine(globs.join(', '))}.`);
}

/** Checks that depend on several names, for which the schema could not point at the one at fault. */
export function missingPart(entry: Node): Mistake | null {
  const has = (key: string): boolean => entry.at(key).exists;
  const dependent = has('each') ? undefined : [...RELATIONS, 'same'].find(has);
  if (dependent)
    return { ref: nameRef(entry.at(dependent)), message: `"${dependent}" needs "each" beside it; it is not applied.` };
  if (has('estimate') && !has('max_cost_usd'))
    return {
      ref: nameRef(entry.at('estimate')),
      message: '"estimate" needs "max_cost_usd" beside it; it is not applied.',
    };
  if (has('each') && !RELATIONS.some(has)) {
    return {
      ref: nameRef(entry.at('each')),
      message: '"each" needs "preceded_by" or "followed_by" beside it; it is not applied.',
    };
  }
  return CLAIMS.some(has)
    ? null
    : { ref: entry.ref(), message: `This entry declares nothing: it needs one of ${CLAIMS.join(', ')}.` };
}

/** A faulty entry is still listed, so that nobody takes it to have passed. */
export function mistakenDeclaration(entry: Node): Declaration {
  const keys = isObject(entry.value) ? Object.keys(entry.value) : [];
  const name = CLAIMS.find((claim) => keys.includes(claim)) ?? keys.find((key) => key !== 'message' && key !== 'files');
  return {
    name: oneLine(name ?? 'invariant', 60),
    ref: entry.ref(),
    claim: { kind: 'mistaken' },
    message: null,
    excludes: () => null,
  };
}

/** One entry may make several claims. */
export function declarationsOf(entry: Node, configPath: string): Declaration[] {
  const { files, message, same = [], estimate = false, final_status = [] } = invariantSchema.parse(entry.value);
  const excludes = files ? exclusionBy([files].flat(), configPath) : () => null;
  const claimsOf = (key: string): Claim[] => {
    const node = entry.at(key);
    const budget = BUDGETS.find((name) => name === key);
    if (budget)
      return [{ kind: 'budget', budget, limit: node.number ?? 0, estimate: estimate && budget === 'max_cost_usd' }];
    if (key === 'final_status') return [{ kind: key, allowed: [final_status].flat() }];
    if (key === 'never' || key === 'eventually') return [{ kind: key, calls: callPatternOf(node) }];
    const relations = key === 'each' ? RELATIONS.filter((kind) => entry.at(kind).exists) : [];
    return relations.map((kind) => ({
      kind,
      calls: callPatternOf(node),
      partner: callPatternOf(entry.at(kind)),
      same: [same].flat(),
    }));
  };
  return Object.keys(isObject(entry.value) ? entry.value : {}).flatMap((name) =>
    claimsOf(name).map((claim) => ({
      name,
      ref: nameRef(entry.at(name)),
      claim,
      message: message ? oneLine(message, 200) : null,
      excludes,
    })),
  );
}
