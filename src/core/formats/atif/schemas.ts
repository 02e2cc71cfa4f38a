// The shapes of ATIF v1. One model serves every minor version, so a newer field under an older label passes.
import * as z from 'zod';
import { isObject } from '../../source/node';
import { tokens as amount } from '../shared/validate';

export const LATEST_MINOR = 8;

const text = z.string().nullish();
const list = z.custom(Array.isArray, 'a list');
const object = z.custom(isObject, 'an object');
const extra = object.nullish();
const effort = z.custom((value) => typeof value === 'string' || typeof value === 'number', 'a string or a number');
const content = z.custom((value) => typeof value === 'string' || Array.isArray(value), 'a string or a list of parts');

const ISO_TIME =
  /^\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])(?:[T ](?:[01]\d|2[0-4])(?::[0-5]\d){0,2}(?:[.,]\d+)?(?:Z|[+-]\d\d(?::?\d\d)?)?)?$/;

export function isIsoTime(value: unknown): value is string {
  return typeof value === 'string' && ISO_TIME.test(value);
}

export const ROOT_KEYS: ReadonlySet<string> = new Set([
  'schema_version',
  'session_id',
  'trajectory_id',
  'agent',
  'steps',
  'notes',
  'final_metrics',
  'continued_trajectory_ref',
  'subagent_trajectories',
  'extra',
]);

export const agentSchema = z.object({
  name: z.string(),
  version: z.string(),
  model_name: text,
  tool_definitions: list.nullish(),
  extra,
});

export const finalMetricsSchema = z.object({
  total_prompt_tokens: amount,
  total_completion_tokens: amount,
  total_cached_tokens: amount,
  total_cost_usd: amount,
  total_steps: amount,
  extra,
});

export const stepSchema = z.object({
  step_id: z.int(),
  source: z.enum(['system', 'user', 'agent']),
  message: content,
  timestamp: z.custom(isIsoTime, 'an ISO 8601 time').nullish(),
  model_name: text,
  reasoning_effort: effort.nullish(),
  reasoning_content: text,
  tool_calls: list.nullish(),
  observation: object.nullish(),
  metrics: object.nullish(),
  is_copied_context: z.boolean().nullish(),
  llm_call_count: z.int().nonnegative().nullish(),
  extra,
});

export const AGENT_ONLY_KEYS = ['model_name', 'reasoning_effort', 'reasoning_content', 'tool_calls', 'metrics'];

export const callSchema = z.object({ tool_call_id: z.string(), function_name: z.string(), arguments: object, extra });

export const observationSchema = z.object({ results: list });

export const resultSchema = z.object({
  source_call_id: text,
  content: content.nullish(),
  subagent_trajectory_ref: list.nullish(),
  extra,
});

export const referenceSchema = z.object({ trajectory_id: text, trajectory_path: text, session_id: text, extra });

export const metricsSchema = z.object({
  prompt_tokens: amount,
  completion_tokens: amount,
  cached_tokens: amount,
  cost_usd: amount,
  prompt_token_ids: list.nullish(),
  completion_token_ids: list.nullish(),
  logprobs: list.nullish(),
  extra,
});

const absent = z.custom(() => false, 'left out of this kind of part').nullish();

export const textPartSchema = z.object({ type: z.literal('text'), text: z.string(), source: absent });

export const mediaPartSchema = z.object({
  type: z.enum(['image', 'audio', 'text']),
  source: z.object({ media_type: z.string(), path: z.string() }),
  text: absent,
});
