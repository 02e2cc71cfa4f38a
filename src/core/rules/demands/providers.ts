// Whose model a name stands for.
const MAKERS = [
  ['Claude', /claude|anthropic|opus|sonnet|haiku/i],
  ['Gemini', /gemini/i],
  ['DeepSeek', /deepseek/i],
  ['Kimi', /kimi|moonshot/i],
  ['Mistral', /[a-z]stral/i],
  ['the provider', /glm|qwen|minimax|grok|llama|gemma|mimo|gpt-oss|nova-/i],
  ['OpenAI', /(?:^|\/)(?:gpt-|chatgpt|o\d|codex)/i],
] as const;

/** Bedrock hosts many makers' models, and has wordings of its own. `the provider` stands for any other. */
export type Provider = (typeof MAKERS)[number][0] | 'Bedrock';

export function providerOf(model: string | null | undefined): Provider | undefined {
  return MAKERS.find(([, name]) => name.test(model ?? ''))?.[0];
}

/** Known not to be Claude. */
export function isForeign(model: string | undefined): boolean {
  return (providerOf(model) ?? 'Claude') !== 'Claude';
}
