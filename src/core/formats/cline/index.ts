// Cline, and its forks Roo Code and Kilo Code. A task's folder holds the model's history and the chat view's.
import { join } from 'node:path';
import type { Head } from '../../source/head';
import { isObject, valueAt } from '../../source/node';
import { editorFolders, homeFolder } from '../discovery';
import type { Format } from '../format';
import { describeSession } from '../shared/session-facts';
import { ClineHistory } from './history';
import { ClineView } from './view';

const EXTENSIONS = ['saoudrizwan.claude-dev', 'rooveterinaryinc.roo-cline', 'kilocode.kilo-code'];
const HISTORY = /^[^/]+\/api_conversation_history\.json$/;

function hasEnvironment(message: unknown): boolean {
  const content = valueAt(message, 'content');
  const texts = Array.isArray(content) ? content.map((block) => valueAt(block, 'text')) : [];
  return (
    valueAt(message, 'role') === 'user' &&
    texts.some((text) => typeof text === 'string' && text.startsWith('<environment_details>'))
  );
}

function recognise({ layout, records, root }: Head): boolean {
  if (layout !== 'document')
    return records.some((record) => hasEnvironment(record) || valueAt(record, 'modelInfo', 'providerId') !== undefined);
  return (
    typeof root.sessionId === 'string' &&
    typeof root.agent === 'string' &&
    'version' in root &&
    Array.isArray(root.messages)
  );
}

/** A task's `api_conversation_history.json`, or a session of Cline's SDK. */
export const cline: Format = {
  id: 'cline',
  label: 'Cline history',
  traits: { cacheAccounting: 'separate', epochClock: true },
  recognise,
  readRecords: ({ builder }) => new ClineHistory(builder, false),
  *readDocument(document, { builder }) {
    const system = document.get('system_prompt');
    builder.trace.traits.cacheAccounting = 'included';
    describeSession(
      builder.trace,
      { at: (key) => document.get(String(key)) },
      { sessionId: 'Session', agent: 'Agent' },
    );
    if (system.exists) builder.marker(system, 'system', 'System prompt', system);
    const history = new ClineHistory(builder, true);
    for (const message of document.items('messages')) yield history.record(message);
  },
  discovery: {
    folders(machine) {
      const data = join(homeFolder(machine, 'CLINE_DIR', '.cline'), 'data');
      const stores = editorFolders(machine).flatMap((user) => EXTENSIONS.map((id) => join(user, 'globalStorage', id)));
      const tasks = [data, ...stores].map((store) => ({ root: join(store, 'tasks'), logs: HISTORY, depth: 1 }));
      return [...tasks, { root: join(data, 'sessions'), logs: /^[^/]+\/[^/]+\.messages\.json$/, depth: 1 }];
    },
    workingFolder: /# Current (?:Working|Workspace) Directory \(((?:[^"\\]|\\[^n])+?)\) Files/,
    twinLogs: ['api_conversation_history.json', 'ui_messages.json'],
    isSubAgentLog: ({ root }) => root.agent === 'subagent',
  },
};

/** A task's `ui_messages.json`. */
export const clineUi: Format = {
  id: 'cline-ui',
  label: 'Cline chat',
  traits: { cacheAccounting: 'unknown', epochClock: true },
  recognise: ({ records }) =>
    records.some(
      (record) => isObject(record) && 'ts' in record && record.type === 'say' && typeof record.say === 'string',
    ),
  readRecords: ({ builder }) => new ClineView(builder),
};
