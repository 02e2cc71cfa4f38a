import { closest, distance } from 'fastest-levenshtein';
import * as z from 'zod';
import { oneLine, quote } from '../display/text';
import { expectation } from '../formats/shared/validate';
import { inWords } from '../model/observations';
import type { Mistake } from '../rules/declared/declarations';
import { nameRef, type Node, type Ref } from '../source/node';

const MAX_NAME_LENGTH = 100;
const MAX_LISTED_NAMES = 6;

function suggestion(name: string, known: readonly string[]): string {
  const typed = name.slice(0, MAX_NAME_LENGTH).toLowerCase();
  const nearest = closest(typed, known);
  const isNear = distance(typed, nearest) <= Math.max(typed.length, nearest.length) / 2;
  if (isNear) return ` Did you mean "${nearest}"?`;
  return known.length > MAX_LISTED_NAMES ? ` The nearest is "${nearest}".` : ` Known here: ${known.join(', ')}.`;
}

function namesAt(schema: z.core.$ZodType | undefined, [key, ...deeper]: PropertyKey[]): string[] {
  if (schema instanceof z.ZodOptional) return namesAt(schema.unwrap(), key === undefined ? [] : [key, ...deeper]);
  if (schema instanceof z.ZodArray) return namesAt(schema.element, deeper);
  if (!(schema instanceof z.ZodObject)) return [];
  const shape: z.core.$ZodShape = schema.shape;
  return key === undefined ? Object.keys(shape) : namesAt(shape[String(key)], deeper);
}

/** One mistake for each name and value in `node` that doesn't fit, with the path that leads to it. */
export function mistakesIn(node: Node, schema: z.ZodType): (Mistake & { path: PropertyKey[] })[] {
  return (schema.safeParse(node.value).error?.issues ?? []).flatMap((issue) => {
    const { path } = issue;
    const field = path.reduce<Node>((parent, key) => parent.at(typeof key === 'number' ? key : String(key)), node);
    if (issue.code === 'unrecognized_keys') {
      const what =
        path.length === 0
          ? 'setting'
          : path[0] === 'rules'
            ? 'rule'
            : path[0] === 'formats'
              ? 'part of a mapping'
              : path.length > 2
                ? 'part of a call pattern'
                : 'invariant';
      return issue.keys.map((key) => ({
        path,
        ref: nameRef(field.at(key)),
        message: `${quote(key)} is no known ${what}, so it is not applied.${suggestion(key, namesAt(schema, path))}`,
      }));
    }
    const key = path.at(-1);
    const subject =
      key === undefined ? 'The config' : typeof key === 'number' ? 'This entry' : `"${oneLine(String(key))}"`;
    const expected = issue.code === 'invalid_union' ? issue.message : expectation(issue);
    return {
      path,
      ref: field.ref(),
      message: `${subject} is ${inWords(field.value)}, but must be ${expected}; it is not applied.`,
    };
  });
}

/** JSON keeps only the last of two members with one name. */
export function repeatedNames({ file, start, end }: Ref): Mistake[] {
  const mistakes: Mistake[] = [];
  const spans = [{ start, end }];
  for (const span of spans) {
    const { keys = [], keyStarts = [], starts = [], ends = [] } = file.outlineOf(span) ?? {};
    const seen = new Set<string>();
    for (const [index, key] of keys.entries()) {
      const at = keyStarts[index] ?? span.start;
      const message = `${quote(key)} is given twice, so its earlier value is not applied. Join the two.`;
      if (seen.has(key)) mistakes.push({ ref: file.refTo(at, at + Buffer.byteLength(JSON.stringify(key))), message });
      seen.add(key);
    }
    starts.forEach((from, index) => spans.push({ start: from, end: ends[index] ?? from }));
  }
  return mistakes;
}
