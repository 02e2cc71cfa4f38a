import { isObject, numberOf } from '../../source/node';
import type { Format } from '../format';
import { wholeRecord } from '../shared/nodes';
import { discovery } from './discovery';
import { EditLog } from './edit-log';
import { isRequest, isSession, SessionReader } from './session';

function isSessionRecord(record: unknown): boolean {
  if (!isObject(record)) return false;
  const { k: path, v: value } = record;
  const kind = numberOf(record.kind);
  // An edit that adds a request tells a log that has lost its first line.
  if (kind === 2) return Array.isArray(path) && path[0] === 'requests' && Array.isArray(value) && value.some(isRequest);
  return isSession(kind === 0 ? value : record);
}

/** VS Code's chat sessions: saved as JSON or as a log of edits, or exported. */
export const copilotVsCode: Format = {
  id: 'copilot-vscode',
  label: 'VS Code chat',
  traits: { cacheAccounting: 'unknown', epochClock: true },
  recognise: ({ records }) => records.some(isSessionRecord),
  discovery,
  readRecords: ({ builder }) => new EditLog(builder),

  *readDocument(document, { builder }) {
    if (document.count('requests') === null) {
      // An edit log of one line is a document too.
      const log = new EditLog(builder);
      log.record(wholeRecord(document));
      log.finish();
      return;
    }
    const session = new SessionReader(builder);
    for (const request of document.items('requests')) {
      session.request(request);
      yield;
    }
    session.describe((key) => document.get(key));
  },
};
