import * as z from 'zod';
import type { Builder } from '../../model/builder';
import type { TraceEvent } from '../../model/events';
import type { FieldDemand } from '../../model/observations';
import { isObject, type Key, memberOf, type Node, numberOf, valueAt } from '../../source/node';

/** A token count, where one is recorded. */
export const tokens = z.number().nonnegative().nullish();

/** The number at `node`, unless it is one that `tokens` refuses: a bad figure must not cost the others. */
export function amountOf({ number }: Node): number | null {
  return number !== undefined && number >= 0 ? number : null;
}

/** Compiling a schema takes as long as a few hundred uses of it. */
const USES_BEFORE_COMPILING = 200;
const usedSchemas = new WeakMap<z.ZodType, { uses: number; quickest: z.ZodType }>();

/** The schema, compiled once it has proved to be in heavy use. Both forms give the same results. */
function quickest<T>(schema: z.ZodType<T>): z.ZodType<T> {
  let used = usedSchemas.get(schema);
  if (!used) usedSchemas.set(schema, (used = { uses: 0, quickest: schema }));
  if (++used.uses === USES_BEFORE_COMPILING) used.quickest = z.compile(schema);
  return used.quickest as z.ZodType<T>;
}

/** What is left of a set of figures that failed its schema. */
export function goodAmounts(node: Node): Record<string, number | null> {
  const keys = isObject(node.value) ? Object.keys(node.value) : [];
  return Object.fromEntries(keys.map((key) => [key, amountOf(node.at(key))]));
}

const TYPE_NAMES: Partial<Record<string, string>> = { array: 'a list', object: 'an object', int: 'a whole number' };

export function expectation(issue: z.core.$ZodIssue): string {
  switch (issue.code) {
    case 'invalid_type':
      return TYPE_NAMES[issue.expected] ?? `a ${issue.expected}`;
    case 'invalid_value':
      return `one of ${issue.values.map((value) => JSON.stringify(value)).join(', ')}`;
    case 'too_small':
      return issue.origin === 'number' ? `at least ${issue.minimum}` : 'not empty';
    case 'too_big':
      return `at most ${issue.maximum}`;
    case 'invalid_format':
      return `in ${issue.format} format`;
    case 'custom':
      return issue.message;
    default:
      return 'of another shape';
  }
}

/** A copy in which the numerals that a schema refused are numbers, or null if it refused none. */
function withNumbers(value: unknown, issues: readonly z.core.$ZodIssue[]): { value: unknown } | null {
  const replaced = (holder: unknown, [key, ...deeper]: Key[]): unknown => {
    if (key === undefined) return numberOf(holder);
    const member = replaced(memberOf(holder, key), deeper);
    return Array.isArray(holder) ? holder.with(Number(key), member) : { ...(holder as object), [key]: member };
  };
  const isNumeral = (found: unknown): boolean => typeof found === 'string' && numberOf(found) !== undefined;
  const paths = issues.map(({ path }) => path as Key[]).filter((path) => isNumeral(valueAt(value, ...path)));
  return paths.length > 0 ? { value: paths.reduce(replaced, value) } : null;
}

/** The parsed value, or else the first field that doesn't fit the schema. */
export function fit<T>(node: Node, schema: z.ZodType<T>, holder: string): { data?: T; misfit?: [Node, FieldDemand] } {
  let { data, error } = quickest(schema).safeParse(node.value);
  const mended = error && withNumbers(node.value, error.issues);
  if (mended) ({ data, error } = schema.safeParse(mended.value));
  const issue = error?.issues[0];
  if (!issue) return { data };
  const keys = issue.path.filter((key) => typeof key !== 'symbol');
  const field = keys.reduce((parent, key) => parent.at(key), node);
  return { misfit: [field, { holder, field: keys.join('.'), expected: expectation(issue) }] };
}

/**
 * The node's value if it fits the schema; otherwise the first bad field is noted. `holder` names the thing for the
 * message: "tool call". Use `z.object`, which lets unknown fields pass.
 */
export function validate<T>(
  builder: Builder,
  node: Node,
  schema: z.ZodType<T>,
  holder: string,
  event?: TraceEvent,
): T | undefined {
  const { data, misfit } = fit(node, schema, holder);
  if (misfit) builder.saw.badField(...misfit).event = event;
  return data;
}

/** As `validate`, for a value that would have become an event: if it doesn't fit, it is shown as it is. */
export function validateOrShow<T>(builder: Builder, node: Node, schema: z.ZodType<T>, holder: string): T | undefined {
  const { data, misfit } = fit(node, schema, holder);
  if (misfit) builder.saw.badField(...misfit).event = builder.marker(node, 'damage', `Unreadable ${holder}`);
  return data;
}
