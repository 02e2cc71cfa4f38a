// The shape of `.agent-trace.json`. The editor's JSON Schema is generated from this, descriptions included.
import * as z from 'zod';
import { mappingSchema } from '../formats/mapped/mapping';
import { CALL_STATUSES } from '../model/values';
import { RULES } from '../rules';
import { BUDGETS } from '../rules/declared/declarations';
import { priceSchema } from './prices';

export const CLAIMS = [...BUDGETS, 'final_status', 'never', 'eventually', 'each'] as const;

export function syntaxFaultOf(source: string): string | null {
  try {
    new RegExp(source);
    return null;
  } catch (error) {
    return String(error).split(': ').at(-1)?.toLowerCase() ?? 'it is malformed';
  }
}

const regex = z
  .string()
  .min(1)
  .superRefine((source, context) => {
    const fault = syntaxFaultOf(source);
    if (fault) context.addIssue({ code: 'custom', message: `a regular expression (${fault})` });
  });

export const callPatternSchema = z.strictObject({
  tool: regex.optional().describe('A regular expression for the whole name of the tool.'),
  input: regex.optional().describe('A regular expression that is searched for in the string values of the arguments.'),
  output: regex.optional().describe('A regular expression that is searched for in the result.'),
  status: z.enum(CALL_STATUSES).optional().describe('How the call ended.'),
});

const count = z.number().nonnegative().int().optional();
const amount = z.number().nonnegative().optional();
const calls = callPatternSchema.optional();
const ending = z.enum(['completed', 'failed', 'interrupted']);
const nonEmpty = z.string().min(1);
const glob = nonEmpty.refine((text) => text !== '!', 'a glob, with a pattern after its "!"');
const oneOrMore = (item: z.ZodString) =>
  z.union([item, z.array(item).min(1)], { error: 'a string or a list of strings' }).optional();

export const invariantSchema = z
  .strictObject({
    max_model_requests: count.describe("The most requests to a model, with sub-agents'."),
    max_tool_calls: count.describe("The most tool calls, with sub-agents'."),
    max_output_tokens: count.describe('The most output tokens, reasoning included.'),
    max_failed_calls: count.describe("The most tool calls that fail or are denied, with sub-agents'."),
    max_context_tokens: count.describe('The largest input of one request, cached tokens included.'),
    max_cost_usd: amount.describe('The highest cost in US dollars, as the trace records it.'),
    estimate: z
      .boolean()
      .optional()
      .describe('Has "max_cost_usd" estimate what the trace does not record, at your prices or list prices.'),
    max_duration_ms: amount.describe('The longest that the run may take, in milliseconds.'),
    max_tool_duration_ms: amount.describe('The longest that one tool call may take, in milliseconds.'),
    final_status: z
      .union([ending, z.array(ending).min(1)], { error: '"completed", "failed" or "interrupted", or a list of them' })
      .optional()
      .describe('How the run must end.'),
    never: calls.describe('No call may match this.'),
    eventually: calls.describe('At least one call must match this before the run ends.'),
    each: calls.describe('The calls that "preceded_by" or "followed_by" speaks of.'),
    preceded_by: calls.describe('A call that must come at some time before each of those in "each".'),
    followed_by: calls.describe('A call that must come at some time after each of those in "each".'),
    same: oneOrMore(nonEmpty).describe('The arguments that must have the same value in both calls.'),
    files: oneOrMore(glob).describe('The traces that this applies to, as globs relative to this file.'),
    message: z.string().min(1).optional().describe('Your own words for the invariant, shown with each violation.'),
  })
  .meta({
    anyOf: CLAIMS.map((name) => ({ required: [name] })),
    dependencies: {
      each: { anyOf: [{ required: ['preceded_by'] }, { required: ['followed_by'] }] },
      preceded_by: ['each'],
      followed_by: ['each'],
      same: ['each'],
      estimate: ['max_cost_usd'],
    },
  });

export const severitySchema = z.enum(['off', 'info', 'warning', 'error']);

const rulesSchema = z.strictObject(
  Object.fromEntries(
    RULES.map(({ id, severity, help }) => [
      id,
      severitySchema.optional().meta({ description: help.meaning, default: severity }),
    ]),
  ),
);

export const configSchema = z
  .strictObject({
    $schema: z.string().optional(),
    rules: rulesSchema.optional().describe('Another severity for a built-in rule, or "off".'),
    invariants: z
      .array(invariantSchema)
      .optional()
      .describe('What must be true of every trace in this folder and below.'),
    formats: z.array(mappingSchema).optional().describe('How to read logs of your own shape.'),
    prices: z
      .record(z.string(), priceSchema)
      .optional()
      .describe(
        'Your prices, in US dollars per million tokens, by model name. A name that ends in "*" covers every model that starts with it. They count instead of list prices.',
      ),
    redact: z
      .array(regex)
      .optional()
      .describe('Regular expressions for what a redacted export masks besides keys and home-folder names.'),
  })
  .meta({ title: 'Agent Trace Inspector config', allowComments: true, allowTrailingCommas: true });

export function configJsonSchema(): unknown {
  return z.toJSONSchema(configSchema, { target: 'draft-7' });
}
