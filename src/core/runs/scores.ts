// Scores that are kept apart from the traces, joined to their runs.
import { dirname, resolve } from 'node:path';
import { quote } from '../display/text';
import { LIMITS } from '../source/limits';
import { isObject, numberOf } from '../source/node';
import { parseRecord } from '../source/parse';
import { Refusal } from '../source/refusal';
import { readText } from '../source/storage';
import type { RunRow } from './table/row';

export interface Scores {
  path: string;
  byKey: Map<string, number>;
}

/** Throws a `Refusal`, or the system's error. A null is no score. */
export function readScores(path: string): Scores {
  const { text } = readText({ path }, LIMITS.recordBytes);
  const { value, fault } = parseRecord(text.trim());
  if (fault) {
    const line = text.slice(0, text.length - text.trimStart().length + fault.offset).split('\n').length;
    throw new Refusal(`Its JSON is broken at line ${line}, where ${fault.message}.`);
  }
  if (!isObject(value)) throw new Refusal('Scores must be one JSON object, such as { "runs/a.json": 1 }.');
  const byKey = new Map<string, number>();
  for (const [key, given] of Object.entries(value)) {
    const score = typeof given === 'boolean' ? Number(given) : numberOf(given);
    if (score !== undefined) byKey.set(key, score);
    else if (given !== null) throw new Refusal(`The score of ${quote(key)} is not a number, true or false.`);
  }
  return { path, byKey };
}

/** "/a/b.json" is also "a/b.json", "b.json", "a/b" and "b". */
function endingsOf(path: string): string[] {
  const names = resolve(path).split(/[/\\]/);
  const endings = names.map((_, index) => names.slice(index).join('/'));
  return [...endings, ...endings.map((ending) => ending.replace(/\.\w+(?:\.gz|\.zst)?$/, ''))];
}

function namesOf({ key, path, copies, runId }: RunRow): Set<string> {
  const files = [path, ...copies].flatMap(endingsOf);
  return new Set([key, ...files, ...(runId === null ? [] : [runId, ...files.map((file) => `${file}#${runId}`)])]);
}

/** A key must fit one run: one that fits several is no more used than one that fits none. */
export function joinScores(
  rows: readonly RunRow[],
  { path, byKey }: Scores,
): { scores: Map<RunRow, number>; unmatched: string[]; ambiguous: string[] } {
  const slashed = (key: string): string => key.replaceAll('\\', '/');
  // A path may start at the scores' folder or at the working one, or be only the end of a path.
  const spellingsOf = (key: string): string[] => [resolve(dirname(path), key), resolve(key), key].map(slashed);
  const fitting = new Map([...byKey.keys()].flatMap(spellingsOf).map((name): [string, RunRow[]] => [name, []]));
  for (const row of rows) for (const name of namesOf(row)) fitting.get(slashed(name))?.push(row);

  const joined = { scores: new Map<RunRow, number>(), unmatched: [] as string[], ambiguous: [] as string[] };
  for (const [key, score] of byKey) {
    const [row, ...others] =
      spellingsOf(key)
        .map((name) => fitting.get(name) ?? [])
        .find(({ length }) => length) ?? [];
    if (!row) joined.unmatched.push(key);
    else if (others.some((other) => other.key !== row.key)) joined.ambiguous.push(key);
    else for (const each of [row, ...others]) joined.scores.set(each, score);
  }
  return joined;
}
