import { resolve } from 'node:path';
import { valueAt } from '../../source/node';
import { INTERRUPTED, membersOf, type Mending } from '../mending/mending';
import { EVENT_TYPE } from './events';

function forShell(word: string): string {
  if (/^[\w@%+=:,./-]+$/.test(word)) return word;
  return process.platform === 'win32' ? `"${word}"` : `'${word.replaceAll("'", String.raw`'\''`)}'`;
}

export const mending: Mending = {
  messageAt: ['message'],
  contentKeys: ['content'],
  roleOf(entry) {
    const [type, role] = [valueAt(entry, 'type'), valueAt(entry, 'message', 'role')];
    if (role === 'assistant') return 'model';
    if (role === 'toolResult') return 'result';
    return role !== undefined || type === 'compaction' || type === 'branch_summary' ? 'prompt' : 'aside';
  },
  isEntry(record) {
    const type = valueAt(record, 'type');
    return typeof type !== 'string' || valueAt(record, 'id') !== undefined || !EVENT_TYPE.test(type);
  },
  textBlock: (text) => ({ type: 'text', text }),
  resultFor: ({ callId, name }) =>
    callId && {
      role: 'toolResult',
      toolCallId: callId,
      toolName: name,
      content: [{ type: 'text', text: INTERRUPTED }],
      isError: true,
    },
  recordFor: (result, neighbour, link) => ({
    type: 'message',
    ...link,
    ...membersOf(neighbour, 'timestamp'),
    message: { ...(result as object), ...membersOf(valueAt(neighbour, 'message'), 'timestamp') },
  }),
  chain: {
    idKey: 'id',
    parentKey: 'parentId',
    idFrom: (digits) => digits.slice(0, 8),
    laneOf: (entry) => (valueAt(entry, 'parentId') === undefined ? null : 'main'),
    pointersOf: (entry) =>
      valueAt(entry, 'type') === 'compaction' ? [{ path: ['firstKeptEntryId'], opens: true }] : [],
  },
  // pi opens a session by its path, wherever it lies.
  resume: ({ path }) => ({
    advice: 'To resume from the copy, run:',
    command: `pi --session ${forShell(resolve(path))}`,
  }),
};
