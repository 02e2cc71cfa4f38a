// The frameworks whose files hold nothing but the messages or events of their dialect.
import type { Head } from '../source/head';
import { valueAt } from '../source/node';
import { payloadsOf } from './containers/payloads';
import { agUiDialect } from './dialects/ag-ui';
import { aiSdkDialect } from './dialects/ai-sdk';
import type { Dialect } from './dialects/dialect';
import { langChainDialect } from './dialects/langchain';
import { pydanticAiDialect } from './dialects/pydantic-ai';
import type { Format } from './format';

/** A chat's first call, which may be all that tells its dialect, can come late. */
const MAX_MESSAGES = 2000;

function framework(id: string, label: string, dialect: Dialect): Format {
  function recognise(head: Head): boolean {
    if (head.records.some((record) => dialect.recognise(record))) return true;
    let count = 0;
    for (const message of head.elements(head.layout === 'document' ? 'messages' : undefined)) {
      if (dialect.recognise(message)) return true;
      if (!valueAt(message, 'role') || ++count > MAX_MESSAGES) break;
    }
    return false;
  }
  return { id, label, recognise, ...payloadsOf(dialect) };
}

export const langChain = framework('langchain', 'LangChain', langChainDialect);
export const aiSdk = framework('ai-sdk', 'Vercel AI SDK', aiSdkDialect);
export const pydanticAi = framework('pydantic-ai', 'Pydantic AI', pydanticAiDialect);
export const agUi = framework('ag-ui', 'AG-UI', agUiDialect);
