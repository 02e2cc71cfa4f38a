// What the GenAI and OpenInference conventions, and their dialects, call each thing. The current name comes first.
import type { Role } from '../spans/adapter';
import type { AttributeValues } from './attributes';

const MODEL_NAMES = [
  'gen_ai.response.model',
  'llm.response.model_name',
  'llm.model_name',
  'gen_ai.request.model',
  'llm.request.model_name',
];

export const MESSAGE_NAMES = {
  instructions: ['gen_ai.system_instructions'],
  input: ['gen_ai.input.messages', 'gen_ai.prompt', 'ai.prompt.messages', 'gcp.vertex.agent.llm_request'],
  output: ['gen_ai.output.messages', 'gen_ai.completion', 'gen_ai.output', 'gcp.vertex.agent.llm_response'],
} as const;

export const NAMES = {
  model: [...MODEL_NAMES, 'ai.response.model', 'ai.model.id'],
  agent: ['gen_ai.agent.name', 'agent.name', 'agent_name'],
  tool: ['gen_ai.tool.name', 'tool.name', 'ai.toolCall.name', 'traceloop.entity.name'],
  callId: ['gen_ai.tool.call.id', 'gen_ai.tool.call_id', 'tool.id', 'tool_call.id', 'ai.toolCall.id'],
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
    'mcp.response.value',
    'output.value',
    'traceloop.entity.output',
  ],
  instructions: MESSAGE_NAMES.instructions,
  history: MESSAGE_NAMES.input,
  input: ['input.value', 'traceloop.entity.input', 'llm.prompts'],
  output: ['output.value', 'traceloop.entity.output', 'final_result', 'gen_ai.retrieval.documents'],
  finishReason: [
    'gen_ai.response.finish_reasons',
    'gen_ai.completion.0.finish_reason',
    'llm.finish_reason',
    'ai.response.finishReason',
  ],
} as const;

export const ERROR_NAMES = ['otel.status_description', 'exception.message', 'error.message', 'error.type'];

export const USAGE_NAMES = {
  inputTokens: [
    'gen_ai.usage.input_tokens',
    'gen_ai.usage.prompt_tokens',
    'llm.token_count.prompt',
    'ai.usage.inputTokens',
    'ai.usage.promptTokens',
    'ai.usage.tokens',
    'decision.token_count.input',
  ],
  outputTokens: [
    'gen_ai.usage.output_tokens',
    'gen_ai.usage.completion_tokens',
    'llm.token_count.completion',
    'ai.usage.outputTokens',
    'ai.usage.completionTokens',
    'decision.token_count.output',
  ],
  cacheReadTokens: [
    'gen_ai.usage.cache_read.input_tokens',
    'gen_ai.usage.cache_read_input_tokens',
    'gen_ai.usage.cache_read_tokens',
    'gen_ai.usage.input_tokens.cached',
    'gen_ai.usage.details.cache_read_tokens',
    'gen_ai.usage.details.cache_read_input_tokens',
    'gen_ai.usage.details.cached_tokens',
    'gen_ai.usage.details.cached_content_tokens',
    'llm.token_count.prompt_details.cache_read',
    'ai.usage.inputTokenDetails.cacheReadTokens',
    'ai.usage.cachedInputTokens',
  ],
  cacheWriteTokens: [
    'gen_ai.usage.cache_write.input_tokens',
    'gen_ai.usage.cache_creation.input_tokens',
    'gen_ai.usage.cache_write_input_tokens',
    'gen_ai.usage.cache_write_tokens',
    'gen_ai.usage.details.cache_write_tokens',
    'gen_ai.usage.details.cache_creation_input_tokens',
    'gen_ai.usage.cache_creation_input_tokens',
    'llm.token_count.prompt_details.cache_write',
    'ai.usage.inputTokenDetails.cacheWriteTokens',
  ],
  costUsd: ['gen_ai.usage.cost', 'llm.cost.total', 'operation.cost'],
} as const;

export const COST_PARTS = [
  ['gen_ai.usage.input_cost', 'llm.cost.prompt'],
  ['gen_ai.usage.output_cost', 'llm.cost.completion'],
];

const KIND_NAMES = [
  'gen_ai.operation.name',
  'openinference.span.kind',
  'traceloop.span.kind',
  'llm.request.type',
  'ai.operationId',
  'mcp.method.name',
];

const ROLES: [Role, RegExp][] = [
  ['model', /^(?:chat|(?:text_)?completion|generate_content|call_llm|llm(?:_call)?|ai\.\w+\.do(?:generate|stream))$/],
  ['tool', /^(?:(?:execute_)?tool|tool_call|tools\/call|ai\.toolcall)$/],
  ['agent', /^(?:(?:invoke_)?agent|agent_call)$/],
  [
    'step',
    /^(?:embeddings?|retriev(?:al|er)|rerank(?:er)?|guardrail|evaluator|decision|ai\.(?:embed|embedmany|rerank))$/,
  ],
  // These may name the model and repeat the usage of the requests beneath them.
  ['chain', /^(?:invoke_workflow|create_agent|agent_step|ai\.(?:generate|stream)(?:text|object))$/],
];

function hasUsage(attributes: AttributeValues): boolean {
  return attributes.hasAny(USAGE_NAMES.inputTokens) || attributes.hasAny(USAGE_NAMES.outputTokens);
}

export function roleOf(attributes: AttributeValues): Role {
  let kinds = 0;
  for (const name of KIND_NAMES) {
    const kind = attributes.value(name);
    if (typeof kind !== 'string' || !kind) continue;
    const lowerCase = kind.toLowerCase();
    for (const [role, pattern] of ROLES) if (pattern.test(lowerCase)) return role;
    kinds++;
  }
  const namesModel = attributes.hasAny(MODEL_NAMES);
  // Listing tools or a ping is no work of the agent's.
  if (kinds === 1 && attributes.hasAny(['mcp.method.name'])) return 'other';
  if (kinds > 0) return namesModel && hasUsage(attributes) ? 'model' : 'chain';
  if (attributes.hasAny(['gen_ai.tool.name', 'ai.toolCall.name'])) return 'tool';
  return namesModel || hasUsage(attributes) ? 'model' : 'other';
}
