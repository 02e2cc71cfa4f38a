import type { JsonDocument } from '../../source/document';
import type { Head } from '../../source/head';
import { isObject, valueAt } from '../../source/node';
import type { Format, ReadContext } from '../format';
import { discovery, findSubAgentLog } from './files';
import { Session } from './session';

/** Other programs' records may name a session and a project too, but say more besides. */
const HEADER_KEY = /^(?:sessionId|projectHash|lastUpdated|kind|summary)$/;

function isHeader(record: unknown): boolean {
  if (!isObject(record) || typeof record.sessionId !== 'string' || typeof record.projectHash !== 'string') return false;
  return 'startTime' in record || 'messages' in record || Object.keys(record).every((key) => HEADER_KEY.test(key));
}

function isResponse(message: unknown): boolean {
  return (
    isObject(message) && message.type === 'gemini' && ['id', 'timestamp', 'content'].every((key) => key in message)
  );
}

function recognise({ records, root }: Head): boolean {
  if (records.some((record) => isHeader(record) || isResponse(record))) return true;
  if (Array.isArray(root.messages) && root.messages.some(isResponse)) return true;
  const hasUpdate = records.some((record) => valueAt(record, '$set', 'lastUpdated') !== undefined);
  return hasUpdate && records.some((record) => valueAt(record, 'type') === 'user');
}

function* readDocument(document: JsonDocument, context: ReadContext): Iterable<void> {
  const session = new Session(context);
  session.header((key) => document.get(key));
  if (document.count('messages') === null && document.keys.includes('messages')) {
    context.builder.saw.badField(document.get('messages'), {
      holder: 'session',
      field: 'messages',
      expected: 'a list',
    });
  }
  for (const message of document.items('messages')) {
    session.message(message);
    yield;
  }
}

/** A chat that Gemini CLI saved: one JSON document, or the later log of changes to it. */
export const gemini: Format = {
  id: 'gemini',
  label: 'Gemini CLI session',
  traits: { cacheAccounting: 'included', epochClock: true },
  recognise,
  readDocument,
  readRecords: (context) => new Session(context),
  linkFinder: () => findSubAgentLog,
  discovery,
};
