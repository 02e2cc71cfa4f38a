import { randomUUID } from 'node:crypto';
import { basename, dirname, join } from 'node:path';
import { type Key, stringAt, valueAt } from '../../source/node';
import { fieldsOf } from '../dialects/claude-code/records';
import { type Chain, type Copy, membersOf, type Mending, type Resumption, UUID } from '../mending/mending';
import { anthropicMending } from '../mending/requests';

const SESSION_NAME = new RegExp(`^(${UUID})\\.jsonl$`);
const ENVELOPE = [
  'isSidechain',
  'userType',
  'entrypoint',
  'cwd',
  'sessionId',
  'version',
  'gitBranch',
  'agentId',
  'slug',
];

const chain: Chain = {
  idKey: 'uuid',
  parentKey: 'parentUuid',
  idFrom: (digits) => digits.replace(/^(.{8})(.{4})(.{3})(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5'),
  laneOf(entry) {
    const { type, isSidechain, parentUuid } = fieldsOf(entry);
    if (type === 'progress' || parentUuid === undefined) return null;
    return isSidechain === true ? 'side' : 'main';
  },
  pointersOf(entry) {
    const { type, compactMetadata } = fieldsOf(entry);
    if (type === 'summary' || type === 'last-prompt') return [{ path: ['leafUuid'] }];
    if (!compactMetadata) return [];
    const within = (...keys: Key[]): Key[] => ['compactMetadata', ...keys];
    const kept = valueAt(compactMetadata, 'preservedMessages', 'uuids');
    return [
      { path: ['logicalParentUuid'] },
      { path: within('preservedSegment', 'headUuid'), opens: true },
      { path: within('preservedSegment', 'tailUuid') },
      ...(Array.isArray(kept) ? kept : []).map((_, index) => ({ path: within('preservedMessages', 'uuids', index) })),
    ];
  },
};

/** Claude Code finds a session by its file's name alone, in the folder of the project in which it is started. */
function resume({ path, originalPath, opening }: Copy): Resumption {
  const first = opening.find((record) => stringAt(record, 'cwd'));
  if (valueAt(first, 'isSidechain') === true) {
    const advice =
      "This is a sub-agent's log. Quit Claude Code, put the copy in the original's place, and resume its session.";
    return { advice, command: null };
  }
  const isInProject = (file: string): boolean => basename(dirname(dirname(file))) === 'projects';
  const id = SESSION_NAME.exec(basename(path))?.[1];
  if (id && isInProject(path))
    return { advice: "To resume from the copy, run this in the project's folder:", command: `claude --resume ${id}` };
  const project = stringAt(first, 'cwd')?.replace(/[^a-zA-Z0-9]/g, '-') ?? 'PROJECT';
  const folder = isInProject(originalPath) ? dirname(originalPath) : join('~', '.claude', 'projects', project);
  const newId = randomUUID();
  return {
    advice: `To resume, move the copy to ${join(folder, `${newId}.jsonl`)} and run this in the project's folder:`,
    command: `claude --resume ${newId}`,
  };
}

export const mending: Mending = {
  messageAt: ['message'],
  contentKeys: ['content'],
  roleOf(entry) {
    const { type, subtype, message } = fieldsOf(entry);
    if (type === 'assistant') return 'model';
    if (type !== 'user') return subtype === 'compact_boundary' ? 'prompt' : 'aside';
    return valueAt(message, 'content', 0, 'type') === 'tool_result' ? 'result' : 'prompt';
  },
  responseOf: (entry) => valueAt(entry, 'message', 'id'),
  textBlock: anthropicMending.textBlock,
  resultFor: anthropicMending.resultFor,
  recordFor: (result, neighbour, { uuid, parentUuid }) => ({
    parentUuid,
    ...membersOf(neighbour, ...ENVELOPE),
    type: 'user',
    message: { role: 'user', content: [result] },
    uuid,
    ...membersOf(neighbour, 'timestamp'),
  }),
  chain,
  copyName: (name) => (SESSION_NAME.test(name) ? `${randomUUID()}.jsonl` : null),
  resume,
};
