import { oneLine } from '../../display/text';
import type { Builder } from '../../model/builder';
import type { JsonDocument } from '../../source/document';
import type { Head } from '../../source/head';
import { type Key, type Node, valueAt } from '../../source/node';
import type { Format, ReadContext } from '../format';
import { describeSession } from '../shared/session-facts';
import { Messages } from './messages';
import { countsReasoningApart, spendOf } from './usage';

const SESSION_FIELDS = { id: 'Session', parentID: 'Sub-agent of', directory: 'Folder', version: 'OpenCode' };

function readInfo(builder: Builder, info: Node): void {
  const { trace } = builder;
  trace.title = oneLine(info.at('title').string ?? '') || null;
  const fields = { at: (key: Key) => (info.at(key).exists ? info.at(key) : info.at('location', key)) };
  describeSession(trace, fields, SESSION_FIELDS);
  trace.usageNotes.add(
    'The sum of the messages, with reasoning counted as output. A cost of 0 counts as not recorded.',
  );
  if (info.exists) builder.note(info, 'Session');
}

/** Version 2 keeps a running total, which also holds the requests for titles and the messages that a revert removed. */
function readTotals(builder: Builder, info: Node): void {
  const total = spendOf(builder, info, true);
  if ((total.outputTokens ?? 0) <= (builder.thread.tally.usage.outputTokens ?? 0)) return;
  builder.recordTotals(total);
  builder.trace.usageNotes.add("The session's own total counts here, since it holds requests that left no message.");
}

function* readExport(document: JsonDocument, { builder }: ReadContext): Iterable<void> {
  const { events } = builder.trace;
  const info = document.get('info');
  readInfo(builder, info);
  if (document.count('messages') === null) {
    builder.saw.badField(document.get('messages'), { holder: 'export', field: 'messages', expected: 'a list' });
  }
  const messages = new Messages(builder, countsReasoningApart(info.at('version').string));
  const revert = info.at('revert', 'messageID');
  let revertedFrom = -1;
  for (const message of document.items('messages')) {
    if (revert.exists && [message.at('info', 'id'), message.at('id')].some(({ value }) => value === revert.value))
      revertedFrom = events.length;
    messages.read(message);
    yield;
  }
  if (info.at('location').exists) readTotals(builder, info);
  const first = events[revertedFrom];
  if (!first) return;
  builder.rewind(first);
  builder.marker(revert, 'rewind', 'Reverted: the session goes on from an earlier point');
}

function isSessionId(id: unknown): boolean {
  return typeof id === 'string' && id.startsWith('ses_');
}

function recognise({ root }: Head): boolean {
  if (!('messages' in root)) return false;
  return isSessionId(valueAt(root, 'info', 'id')) || isSessionId(valueAt(root, 'messages', 0, 'info', 'sessionID'));
}

/** What `opencode export` prints for one session. */
export const opencode: Format = {
  id: 'opencode',
  label: 'OpenCode export',
  traits: { cacheAccounting: 'separate', epochClock: true },
  recognise,
  readDocument: readExport,
};
