import { isObject } from '../source/node';

const DEMANDS = new Set([
  'type',
  'required',
  'additionalProperties',
  'minimum',
  'maximum',
  'minLength',
  'minItems',
  'format',
  'pattern',
]);

const SNIPPETS: Partial<Record<string, unknown[]>> = { object: [{}], array: [[]], boolean: [true, false] };

/** For the editor's completion and hovers. It refuses nothing, or each mistake would get a second, vaguer row. */
export function hintsOf(schema: unknown): unknown {
  if (Array.isArray(schema)) return schema.map(hintsOf);
  if (!isObject(schema)) return schema;
  const { enum: choices, const: only, properties, additionalProperties: others, oneOf, ...rest } = schema;
  const each = (members: object, keeps: (key: string) => boolean): object =>
    Object.fromEntries(Object.entries(members).flatMap(([key, value]) => (keeps(key) ? [[key, hintsOf(value)]] : [])));
  return {
    ...each({ ...rest, ...(oneOf ? { anyOf: oneOf } : {}) }, (key) => !DEMANDS.has(key)),
    properties: isObject(properties) ? each(properties, () => true) : undefined,
    additionalProperties: isObject(others) ? hintsOf(others) : undefined,
    examples: rest.examples ?? choices ?? (only === undefined ? SNIPPETS[String(rest.type)] : [only]),
  };
}
