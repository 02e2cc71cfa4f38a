import { randomUUID } from 'node:crypto';
import { basename, dirname } from 'node:path';
import { isObject, stringAt, valueAt } from '../../source/node';
import { type Copy, membersOf, type Mending, type Resumption, UUID } from '../mending/mending';
import { responsesMending } from '../mending/requests';
import { isThreadId } from './header';

const ROLLOUT_NAME = new RegExp(`^(rollout-[\\dT-]{19}-)(${UUID})(?:_${UUID})?\\.jsonl$`);
/** The part of an id that says when its thread began, by which a fork tells its own turns from inherited ones. */
const TIME_LENGTH = 15;
const TURN_EDGE = /^(?:(?:task|turn)_(?:started|complete|aborted)|user_message)$/;

/** The oldest logs have no envelope. */
function itemOf(record: unknown): unknown {
  return valueAt(record, 'payload') ?? record;
}

/** Codex looks a thread's id up in its index, and then among the names of the files. */
function resume({ path, originalPath, opening: [header] }: Copy): Resumption {
  const id = valueAt(itemOf(header), 'id');
  const command = isThreadId(id) ? `codex resume ${id}` : 'codex resume';
  if (ROLLOUT_NAME.exec(basename(path))?.[2] !== id || basename(path) === basename(originalPath)) {
    const advice =
      'To resume, quit Codex, move the original out of its sessions folder, put the copy in its place under the same name, and run:';
    return { advice, command };
  }
  const isInPlace = /[\\/]sessions[\\/]\d{4}[\\/]\d\d[\\/]\d\d$/.test(dirname(path));
  return { advice: `To resume from the copy, ${isInPlace ? '' : 'move it into ~/.codex/sessions and '}run:`, command };
}

export const mending: Mending = {
  messageAt: ['payload'],
  contentKeys: ['content'],
  roleOf(record) {
    const type = valueAt(record, 'type');
    if (type === 'event_msg') return TURN_EDGE.test(stringAt(record, 'payload', 'type') ?? '') ? 'prompt' : 'aside';
    if (type === 'turn_context' || type === undefined) return 'aside';
    return responsesMending.roleOf(itemOf(record));
  },
  responseOf: responsesMending.responseOf,
  textBlock: responsesMending.textBlock,
  resultFor(call) {
    const result = responsesMending.resultFor({ ...call, value: itemOf(call.value) });
    // Codex's own word for a call that has no result.
    return result && { ...result, output: 'aborted' };
  },
  recordFor(payload, neighbour) {
    if (!isObject(valueAt(neighbour, 'payload'))) return payload;
    const last = valueAt(neighbour, 'ordinal');
    const ordinal = typeof last === 'number' ? last + 1 : undefined;
    return { ...membersOf(neighbour, 'timestamp'), ordinal, type: 'response_item', payload };
  },
  numberKey: 'ordinal',
  copyName(name) {
    const [, opening, id] = ROLLOUT_NAME.exec(name) ?? [];
    return id ? `${opening}${id.slice(0, TIME_LENGTH)}${randomUUID().slice(TIME_LENGTH)}.jsonl` : null;
  },
  identityFor(header, copyName) {
    const [value, own] = [ROLLOUT_NAME.exec(copyName)?.[2], valueAt(itemOf(header), 'id')];
    if (!value || !isThreadId(own) || value === own) return [];
    const paths = [['id'], ['payload', 'id'], ['payload', 'session_id']];
    return paths.filter((path) => valueAt(header, ...path) === own).map((path) => ({ path, value }));
  },
  resume,
};
