// Finds the fields of a record by the names that people give them.
import { isObject, numberOf } from '../../../source/node';
import type { Unit } from '../mapping';
import { pathOf } from '../paths';

export interface FoundField {
  path: string;
  /** The last two keys of its path, as `parent.some_name`. */
  name: string;
  value: unknown;
  depth: number;
}

const MAX_DEPTH = 4;
const MAX_FIELDS = 400;
/** What these hold is the tool's own or the model's, and says nothing of the record. */
const OPAQUE =
  /(?:^|\.)(?:args|kwargs|arguments|parameters|parsed_args|raw_args|tool_input|tool_args|action_input|schema|input_schema|headers|env)$/;

export function snakeCase(name: string): string {
  return name.replace(/(?<=[a-z\d])(?=[A-Z])|[^A-Za-z\d]+/g, '_').toLowerCase();
}

/** The shallowest first. Lists are not entered, except for the one choice of a provider's response. */
export function fieldsOf(record: unknown): FoundField[] {
  const found: FoundField[] = [];
  const queue = [{ keys: [] as (string | number)[], value: record, parent: '' }];
  for (const { keys, value, parent } of queue) {
    for (const [key, member] of isObject(value) && keys.length < MAX_DEPTH ? Object.entries(value) : []) {
      if (member === null || found.length >= MAX_FIELDS) continue;
      const name = `${parent}.${snakeCase(key)}`;
      found.push({ path: pathOf([...keys, key]), name, value: member, depth: keys.length });
      if (key === 'choices' && Array.isArray(member))
        queue.push({ keys: [...keys, key, 0], value: member[0], parent: '' });
      else if (!OPAQUE.test(name)) queue.push({ keys: [...keys, key], value: member, parent: snakeCase(key) });
    }
  }
  return found;
}

export const isText = (value: unknown): boolean => typeof value === 'string';
export const isWord = (value: unknown): boolean => typeof value === 'string' && /^[\w$@][\w .:/$@-]{0,79}$/.test(value);
export const isAmount = (value: unknown): boolean => numberOf(value) !== undefined;
export const isId = (value: unknown): boolean =>
  (typeof value === 'string' && value !== '') || typeof value === 'number';

/** Each pattern is for the end of a name, and the earlier ones are the surer. */
export function named(...patterns: string[]): readonly RegExp[] {
  return patterns.map((pattern) => new RegExp(`(?:^|\\.)(?:${pattern})$`));
}

export function pick(
  fields: readonly FoundField[],
  names: readonly RegExp[],
  fits: (value: unknown) => boolean = () => true,
): FoundField | undefined {
  for (const name of names) {
    const found = fields.find((field) => name.test(field.name) && fits(field.value));
    if (found) return found;
  }
  return undefined;
}

/** The fields that are not inside any of `others`. */
export function outside(fields: readonly FoundField[], ...others: (FoundField | undefined)[]): FoundField[] {
  return fields.filter(({ path }) => !others.some((other) => other && path.startsWith(`${other.path}.`)));
}

/** Only a name can tell the unit of a duration. */
export function unitOf({ name }: FoundField): Unit | undefined {
  if (/[._](?:ms|millis|milliseconds)$/.test(name)) return 'ms';
  if (/[._](?:s|secs?|seconds)$/.test(name)) return 's';
  return /_(?:us|micros)$/.test(name) ? 'us' : /_(?:ns|nanos)$/.test(name) ? 'ns' : undefined;
}

export const NAMES = {
  kind: named(
    '(?:event|step|message|msg|record|entry|hook_event|span|log|item)_?(?:type|kind|name)|type|kind|event|ev|evt|role|speaker|sender|actor|author|from',
    'node|phase|stage|status|state|method|op|category|source|action_type|action|name|step|msg|message|tag',
  ),
  time: named(
    'ts|t|time|timestamp|time_stamp|created_at|at|datetime|date|asctime|logged_at|start(?:ed)?(?:_time|_at|_ts)?',
    '(?:ts|t|time|timestamp|offset)_(?:ms|s|us|ns|utc|iso|unix)|created|sent_at',
  ),
  run: named('(?:run|session|conversation|episode|trace|thread|task|trajectory|instance)_id|run|session|episode'),
  /** These name a tool wherever they stand. */
  tool: named(
    'tool_name|tool|tool_used|tool_called|function_name|(?:tool|function|tool_call|function_call|tool_use|tool_former_data|tool_info)\\.name',
  ),
  likelyTool: named('name|action_name|action_type|action\\.type|action|func|fn|function|command_name|skill'),
  id: named('(?:tool_)?(?:call|use|invocation)_id|tool_id', 'id|span_id|action_id'),
  input: named(
    'args|arguments|tool_input|tool_args|tool_arguments|tool_params|action_input|action_args|raw_args|kwargs|parameters|params',
    'inputs?|input_data|(?:args?|input)_(?:preview|summary|json|str)',
  ),
  output: named(
    '(?:tool_)?(?:results?|outputs?|response|return)|observations?|obs|return_value',
    '(?:result|output|observation)_(?:preview|summary|text|data|snippet)|stdout',
  ),
  payload: named('data|payload|content|text|details?|body|value|message|command|query|code'),
  soleArgument: named('command|query|code'),
  error: named('is_error|error|err|error_message|error_msg|exception|failed'),
  status: named('ok|success|succeeded|exit_code|return_?code|status|outcome|state'),
  duration: named(
    '(?:\\w+_)?(?:duration|elapsed|latency|took|time|runtime)_(?:ms|s|secs?|seconds|millis|us|ns)|ms|seconds|dur_ms',
  ),
  text: named('text|content|delta|chunk|token', 'message|msg|body|value|data|payload|(?:text|content)_preview'),
  thought: named(
    '(?:thoughts?|thinking|reasoning)(?:_content|_text|_summary)?|rationale|(?:thinking|reasoning|thought)\\.(?:text|content)',
  ),
  prompt: named(
    '(?:user_)?(?:prompt|query|question|task|goal|instruction|objective)|user_(?:input|message|text|request|response)|user',
  ),
  answer: named(
    '(?:final_)?answer|final(?:_output|_response|_text)?|(?:assistant|agent|llm|model|ai)(?:_(?:response|message|output|reply|text|content))?(?<!\\.model|\\.agent|\\.llm)|response(?:_text)?|reply|completion',
  ),
  model: named('model_(?:resolved|used)', 'model|model_name|model_id'),
  stop: named('finish_reason|stop_reason'),
  inputTokens: named(
    '(?:input|prompt)_tokens?(?:_count)?|tokens_in(?:put)?|in_tokens|(?:tokens|usage)\\.(?:input|in|prompt)|total_(?:input|prompt)_tokens',
  ),
  outputTokens: named(
    '(?:output|completion|candidates)_tokens?(?:_count)?|tokens_out(?:put)?|out_tokens|(?:tokens|usage)\\.(?:output|out|completion)|total_(?:output|completion)_tokens',
  ),
  cacheReadTokens: named('cache_read(?:_input)?_tokens|cached(?:_input)?_tokens'),
  cacheWriteTokens: named('cache_(?:write|creation)(?:_input)?_tokens'),
  cost: named('(?:total_)?cost_usd|usd|(?:usage|tokens)\\.(?:total_)?cost'),
};
