import { agUiDialect } from './ag-ui';
import { aiSdkDialect } from './ai-sdk';
import { anthropicDialect } from './anthropic';
import { bedrockDialect } from './bedrock';
import type { Dialect } from './dialect';
import { geminiDialect } from './gemini';
import { interactionsDialect } from './gemini/interactions';
import { langChainDialect } from './langchain';
import { ollamaDialect } from './ollama';
import { agentsDialect } from './openai-agents';
import { chatDialect } from './openai-chat';
import { responsesDialect } from './openai-responses';
import { pydanticAiDialect } from './pydantic-ai';
import { shareGptDialect } from './sharegpt';

/** The most particular first. */
export const DIALECTS: readonly Dialect[] = [
  langChainDialect,
  pydanticAiDialect,
  agUiDialect,
  anthropicDialect,
  geminiDialect,
  interactionsDialect,
  bedrockDialect,
  ollamaDialect,
  agentsDialect,
  responsesDialect,
  shareGptDialect,
  chatDialect,
  aiSdkDialect,
];

/** The dialect of a request, response, list of messages or stream event, for a container that may hold any. */
export function dialectOf(value: unknown): Dialect | undefined {
  return DIALECTS.find((dialect) => dialect.recognise(value));
}
