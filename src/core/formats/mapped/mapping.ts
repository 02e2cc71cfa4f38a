// A format described as data: the user's, a built-in one, or one that was inferred. Nothing in it is run.
import * as z from 'zod';

const text = z.string().min(1);
const oneOrMore = z.union([text, z.array(text).min(1)], { error: 'a string or a list of strings' });
const path = (what: string) =>
  oneOrMore.optional().describe(`${what} A dotted path, or a list of paths to try in turn.`);
const unit = z.enum(['s', 'ms', 'us', 'ns']).optional();

const ROLES = [
  'prompt',
  'request',
  'reasoning',
  'answer',
  'call',
  'arguments',
  'result',
  'usage',
  'totals',
  'error',
  'end',
  'note',
] as const;

const fields = {
  text: path('The words of a prompt, reasoning, an answer or an error, or a fragment of arguments.'),
  tool: path('The name of the tool. Without it, the name is what "*" matched in the kind, or else the kind.'),
  id: path('The id that pairs a call with its result. Without one, they are paired by name and order.'),
  input: path('The arguments of a call.'),
  output: path('The result. On a call, it makes one record both the call and its result.'),
  error: path('What went wrong. Any value but null, false or an empty one makes a call a failure.'),
  status: path('How it ended: false, an exit code other than 0, or a word such as "failed" is a failure.'),
  duration: path('How long a call or a response took.'),
  model: path('The name of the model.'),
  stop: path('Why a response stopped, such as "length".'),
  inputTokens: path('Input tokens, with the cached ones.'),
  outputTokens: path('Output tokens, with reasoning.'),
  cacheReadTokens: path('Tokens read from the cache.'),
  cacheWriteTokens: path('Tokens written to the cache.'),
  cost: path('The cost in US dollars.'),
};

const scope = {
  kind: oneOrMore
    .optional()
    .describe('The path to the kind of a record. The values of several paths are joined by "/".'),
  time: path('When a record was written: an ISO time, a time of day, or a number.'),
  timeUnit: unit.describe('The unit of a time that is a number. Times since 1970 need none.'),
  run: path('The id of the run that a record belongs to, or "#" if each record is a run.'),
};

const eventFields = z.strictObject({
  as: z.enum(ROLES).optional().describe('What the record is. Every entry that fits a record applies, in this order.'),
  when: z
    .union([z.string(), z.array(z.string()).min(1)], { error: 'a string or a list of strings' })
    .optional()
    .describe('The kinds that this entry is for; by default all. "*" stands for any text.'),
  each: text.optional().describe('In place of "as": the path to a list, whose items are read by "events".'),
  ...scope,
  ...fields,
  durationUnit: unit.describe('The unit of "duration"; by default "ms".'),
  fragment: z.boolean().optional().describe('The text is a streamed piece, to be joined with its neighbours.'),
});

export type MappedEvent = z.infer<typeof eventFields> & { events?: MappedEvent[] };

export const eventSchema: z.ZodType<MappedEvent> = eventFields.extend({
  get events() {
    return z.array(eventSchema).optional().describe('How to read the items of "each".');
  },
});

export const mappingSchema = z.strictObject({
  name: text.optional().describe('What the header calls this format.'),
  files: oneOrMore.describe('The files that it reads, as globs relative to this file.'),
  ...scope,
  events: z.array(eventSchema).describe('What each kind of record is, and where it keeps its parts.'),
});

export type Role = (typeof ROLES)[number];
export type Field = keyof typeof fields;
export type Unit = NonNullable<z.infer<typeof unit>>;
export type Mapping = Omit<z.infer<typeof mappingSchema>, 'files'>;
/** How to read the records of a file, or the items of a list in one. */
export type Scope = Pick<MappedEvent, keyof typeof scope | 'events'>;
