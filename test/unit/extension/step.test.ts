import { describe, expect, it } from 'vitest';
import type { FindingView } from '../../../src/core/views/types';
import { type Direction, type FindingSequence, indexFrom } from '../../../src/extension/navigation/step';

const MAIN = '/runs/main.json';

function finding(key: string, line: number, path = MAIN): FindingView {
  const location = { path, line, column: 1, endLine: line, endColumn: 2 };
  return { key, rule: 'invalid-field', severity: 'error', message: key, event: null, location, related: [] };
}

function sequenceOf(findings: FindingView[], paths: string[]): FindingSequence {
  return { total: findings.length, paths, at: (index) => Promise.resolve(findings[index]) };
}

const FINDINGS = [finding('a', 3), finding('b', 7), finding('c', 7), finding('d', 2, '/runs/linked.json')];
const sequence = sequenceOf(FINDINGS, [MAIN, '/runs/linked.json']);

describe('stepping through findings', () => {
  it.each<[line: number, direction: Direction, expected: string]>([
    [1, 1, 'a'],
    [3, 1, 'a'],
    [5, 1, 'b'],
    [5, -1, 'a'],
    [9, 1, 'd'],
    [9, -1, 'c'],
    [1, -1, 'd'],
  ])('goes from line %i by %i to %s', async (line, direction, expected) => {
    const index = await indexFrom(sequence, { path: MAIN, line, column: 1 }, direction);
    expect(FINDINGS[index]?.key).toBe(expected);
  });

  it.each<[Direction, string]>([
    [1, 'bcda'],
    [-1, 'dcba'],
  ])('visits each one once by %i, also two at one place', async (direction, expected) => {
    let current = FINDINGS[0]!;
    let visited = '';
    for (let steps = 0; steps < FINDINGS.length; steps++) {
      current = FINDINGS[await indexFrom(sequence, current.location, direction, current.key)]!;
      visited += current.key;
    }
    expect(visited).toBe(expected);
  });

  it('takes linked files in the order in which they were read, and the config last', async () => {
    const paths = [MAIN, '/runs/z.json', '/runs/k.json', '/runs/a.json'];
    const findings = [...paths, '/.agent-trace.json'].map((path) => finding(path, 1, path));
    const next = findings.map(({ location, key }) => indexFrom(sequenceOf(findings, paths), location, 1, key));
    expect(await Promise.all(next)).toEqual([1, 2, 3, 4, 0]);
  });
});
