// What the GenAI and OpenInference conventions, and their dialects, call each thing. The current name comes first.
import type { Role } from '../spans/adapter';
import type { AttributeValues } from './attributes';

export const NAMES = {
  model: ['gen_ai.response.model', 'llm.model_name', 'gen_ai.request.model', 'ai.model.id'],
  agent: ['gen_ai.agent.name', 'agent.name', 'agent_name'],
  tool: ['gen_ai.tool.name', 'tool.name', 'ai.toolCall.name', 'traceloop.entity.name'],
  callId: ['gen_ai.tool.call.id', 'tool.id', 'tool_call.id', 'ai.toolCall.id'],
  arguments: [
    'gen_ai.tool.call.arguments',
    'gcp.vertex.agent.tool_call_args',
    'gen_ai.tool.args',
    'tool_arguments',
    'ai.toolCall.args',
    'input.value',
    'traceloop.entity.input',
  ],
  result: [
    'gen_ai.tool.call.result',
    'gcp.vertex.agent.tool_response',
    'gen_ai.output',
    'tool_response',
    'ai.toolCall.result',
    'output.value',
    'traceloop.entity.output',
  ],
  input: ['input.value', 'traceloop.entity.input'],
  output: ['output.value', 'traceloop.entity.output', 'final_result'],
  finishReason: ['gen_ai.response.finish_reasons', 'gen_ai.completion.0.finish_reason', 'llm.finish_reason'],
} as const;

export const MESSAGE_NAMES = {
  instructions: ['gen_ai.system_instructions'],
  input: ['gen_ai.input.messages', 'gen_ai.prompt', 'ai.prompt.messages', 'gcp.vertex.agent.llm_request'],
  output: [
    'gen_ai.output.messages',
    'gen_ai.completion',
    'gen_ai.output',
    'ai.response.text',
    'gcp.vertex.agent.llm_response',
  ],
} as const;

export const ERROR_NAMES = ['otel.status_description', 'exception.message', 'error.message', 'error.type'];

export const USAGE_NAMES = {
  inputTokens: ['gen_ai.usage.input_tokens', 'gen_ai.usage.prompt_tokens', 'llm.token_count.prompt'],
  outputTokens: ['gen_ai.usage.output_tokens', 'gen_ai.usage.completion_tokens', 'llm.token_count.completion'],
  cacheReadTokens: [
    'gen_ai.usage.cache_read.input_tokens',
    'gen_ai.usage.cache_read_input_tokens',
    'llm.token_count.prompt_details.cache_read',
  ],
  cacheWriteTokens: [
    'gen_ai.usage.cache_creation.input_tokens',
    'gen_ai.usage.cache_creation_input_tokens',
    'llm.token_count.prompt_details.cache_write',
  ],
  costUsd: ['gen_ai.usage.cost', 'llm.cost.total', 'operation.cost'],
} as const;

export const COST_PARTS = ['gen_ai.usage.input_cost', 'gen_ai.usage.output_cost'];

const KIND_NAMES = ['gen_ai.operation.name', 'openinference.span.kind', 'traceloop.span.kind', 'llm.request.type'];

const ROLES: [Role, RegExp][] = [
  ['model', /^(?:chat|(?:text_)?completion|generate_content|call_llm|llm)$/],
  ['tool', /^(?:execute_)?tool$/],
  ['agent', /^(?:invoke_)?agent$/],
  ['step', /^(?:embeddings?|retriev(?:al|er)|rerank(?:er)?|guardrail|evaluator)$/],
];

function hasUsage(attributes: AttributeValues): boolean {
  return attributes.hasAny(USAGE_NAMES.inputTokens) || attributes.hasAny(USAGE_NAMES.outputTokens);
}

export function roleOf(attributes: AttributeValues): Role {
  const kinds = KIND_NAMES.map((name) => attributes.value(name)).filter((kind) => typeof kind === 'string' && kind);
  for (const kind of kinds) {
    const known = ROLES.find(([, pattern]) => pattern.test(String(kind).toLowerCase()));
    if (known) return known[0];
  }
  const namesModel = attributes.hasAny(['gen_ai.request.model', 'gen_ai.response.model', 'llm.model_name']);
  if (kinds.length > 0) return namesModel && hasUsage(attributes) ? 'model' : 'chain';
  if (attributes.hasAny(['gen_ai.tool.name', 'ai.toolCall.name'])) return 'tool';
  return namesModel || hasUsage(attributes) ? 'model' : 'other';
}
