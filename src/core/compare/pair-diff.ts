// How the two calls of one row differ, read from their files on demand.
import { oneLine } from '../display/text';
import { prettyJson } from '../model/content';
import type { Call } from '../model/events';
import { fitMessage } from '../views/excerpt';
import { isObject } from '../source/node';
import { differingArguments, resultOf, resultsDiffer, withoutIdsAndClocks } from './call-content';
import { textDiff } from './text-diff';
import type { Both, FieldDiff, PairDiff } from './types';

export interface FieldTexts extends Both<string | null>, Pick<FieldDiff, 'part' | 'label'> {}

function sortKeys(_: string, value: unknown): unknown {
  return isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
}

function textOf(value: unknown): string | null {
  if (value === undefined) return null;
  try {
    return typeof value === 'string' ? value : JSON.stringify(value, sortKeys, 2);
  } catch {
    return prettyJson(value);
  }
}

/** The whole texts of what differs. Of a call with no partner, that is everything. */
export function differingTexts(pair: Both<Call | null>): FieldTexts[] {
  const fields = differingArguments(pair).map(({ name, a, b }): FieldTexts => {
    const texts = { a: textOf(a), b: textOf(b) };
    // The string "1" and the number 1 read alike until the string has its quotes.
    const shown = texts.a === texts.b ? { a: prettyJson(a), b: prettyJson(b) } : texts;
    return { part: 'arguments', label: oneLine(name, 80), ...shown };
  });
  const { a, b } = pair;
  const resultText = (call: Call | null): string | null => (call?.output ? textOf(resultOf(call)) : null);
  const showsResult = a?.output && b?.output ? resultsDiffer(a, b) : Boolean(a?.output ?? b?.output);
  if (showsResult) fields.push({ part: 'result', label: 'Result', a: resultText(a), b: resultText(b) });
  return fields;
}

export function pairDiff(pair: Both<Call | null>): PairDiff {
  const masking = (call: Call | null) => (line: string) => (call ? withoutIdsAndClocks(line, call) : line);
  const masks = { a: masking(pair.a), b: masking(pair.b) };
  const texts = differingTexts(pair);
  function* diffsOf(wanted: FieldDiff['part']): Iterable<FieldDiff> {
    for (const { part, label, ...sides } of texts) {
      if (part === wanted) yield { part, label, ...textDiff(sides, part === 'result' ? masks : undefined) };
    }
  }
  const fields = [...fitMessage(diffsOf('arguments')), ...diffsOf('result')];
  return { fields, omittedFields: texts.length - fields.length };
}
