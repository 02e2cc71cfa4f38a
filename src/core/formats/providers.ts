// The providers whose files hold nothing but payloads of their dialect.
import type { Head } from '../source/head';
import { payloadsOf } from './containers/payloads';
import { bedrockDialect } from './dialects/bedrock';
import type { Dialect } from './dialects/dialect';
import { geminiDialect } from './dialects/gemini';
import { interactionsDialect } from './dialects/gemini/interactions';
import { ollamaDialect } from './dialects/ollama';
import type { Format } from './format';
import type { Mending } from './mending/mending';
import { bedrockMending, geminiMending, interactionsMending, ollamaMending } from './mending/requests';

function provider(id: string, label: string, dialect: Dialect, mending: Mending): Format {
  const recognise = ({ records }: Head): boolean =>
    records.some((one) => dialect.recognise(one)) || dialect.recognise(records);
  return { id, label, recognise, ...payloadsOf(dialect), mending };
}

export const geminiApi = provider('gemini-api', 'Gemini API', geminiDialect, geminiMending);
export const geminiInteractions = provider(
  'gemini-interactions',
  'Gemini Interactions',
  interactionsDialect,
  interactionsMending,
);
export const bedrock = provider('bedrock', 'Bedrock Converse', bedrockDialect, bedrockMending);
export const ollama = provider('ollama', 'Ollama', ollamaDialect, ollamaMending);
