// Messages, bodies or stream events of a known dialect, inside JSON of the user's own.
import type { Builder } from '../../model/builder';
import { documentOf } from '../../source/document';
import type { Head } from '../../source/head';
import { isObject, type Node, valueAt } from '../../source/node';
import { dialectOf } from '../dialects';
import type { Dialect } from '../dialects/dialect';
import { plainChatDialect } from '../dialects/openai-chat';
import type { Format } from '../format';
import { isMessageList, RenamedRequest } from './history';
import { PayloadLog } from './payloads';
import { describeRun } from './runs';

const MAX_DEPTH = 6;
/** Bounds on the look at a file that is most likely ordinary JSON. */
const MAX_SURVEYED_VALUES = 2000;
const MAX_SURVEYED_ITEMS = 8;

/** A list of prompts alone may be anyone's configuration, so a plain list needs both sides. */
function dialectOfValue(value: unknown): Dialect | undefined {
  const list = Array.isArray(value) ? value : valueAt(value, 'messages');
  const has = (role: string): boolean =>
    isMessageList(list) && list.some((message) => valueAt(message, 'role') === role);
  return dialectOf(value) ?? (has('user') && has('assistant') ? plainChatDialect : undefined);
}

/**
 * The paths at which the head has payloads, with their dialects, and how many records have one. A path is kept
 * because not every payload tells its dialect: a first request doesn't, nor does the end of a stream.
 */
function survey({ records }: Head): { paths: Map<string, Dialect>; holders: number } {
  const paths = new Map<string, Dialect>();
  const pathsByRecord = records.map((record) => {
    const queue = [{ value: record, path: '', depth: 0 }];
    for (const { value, path, depth } of queue) {
      const dialect = depth > 0 ? dialectOfValue(value) : undefined;
      if (dialect && (paths.get(path) ?? plainChatDialect) === plainChatDialect) paths.set(path, dialect);
      if (dialect || depth === MAX_DEPTH) continue;
      const members = Array.isArray(value)
        ? value.slice(0, MAX_SURVEYED_ITEMS).map((item): [string, unknown] => ['*', item])
        : Object.entries(value ?? {});
      for (const [key, member] of typeof value === 'object' ? members : []) {
        const hasRoom = queue.length * records.length < MAX_SURVEYED_VALUES;
        if (hasRoom && typeof member === 'object')
          queue.push({ value: member, path: `${path}/${key}`, depth: depth + 1 });
      }
    }
    return queue.map(({ path }) => path);
  });
  return { paths, holders: pathsByRecord.filter((own) => own.some((path) => paths.has(path))).length };
}

/** Such messages have no calls, so any that the file has are logged beside them. */
export function wrapsOnlyPlainChat(head: Head): boolean {
  return [...survey(head).paths.values()].every((dialect) => dialect === plainChatDialect);
}

class Unwrapper {
  private readonly log: PayloadLog;
  private readonly paths: Map<string, Dialect>;

  constructor(builder: Builder, head: Head) {
    this.log = new PayloadLog(builder);
    this.paths = survey(head).paths;
  }

  /** A record with no payload in it is shown as it is. */
  record(record: Node, path = '', label = 'Unknown record'): void {
    if (record.value !== undefined && !this.read(record, record, path)) this.log.run.builder.unknown(record, label);
  }

  /** Says whether there was a payload at or below `node`. What lies beside one is not shown: it may be headers. */
  private read(node: Node, holder: Node, path: string): boolean {
    const { value } = node;
    if (typeof value !== 'object' || value === null) return false;
    const own = path ? dialectOfValue(value) : undefined;
    const dialect = own && own !== plainChatDialect ? own : (this.paths.get(path) ?? own);
    if (dialect) {
      const about = { ...describeRun(holder), ...describeRun(node) };
      if (Array.isArray(value)) this.log.request(new RenamedRequest(holder, node, dialect), node, dialect, { about });
      else this.log.record(node, dialect, { about });
      return true;
    }
    if (path.split('/').length > MAX_DEPTH) return false;
    // With sorted keys, a response may stand before its request.
    const isRequest = ([, member]: [string, Node]): number => Number(holdsHistory(member));
    const members = isObject(value)
      ? Object.keys(value)
          .map((key): [string, Node] => [key, node.at(key)])
          .sort((a, b) => isRequest(b) - isRequest(a))
      : node.items().map((item): [string, Node] => ['*', item]);
    const others = members.filter(([key, member]) => !this.read(member, node, `${path}/${key}`));
    if (others.length === members.length) return false;
    for (const [key, member] of others) if (key !== 'tools') this.log.run.builder.passOver(member);
    return true;
  }
}

function holdsHistory(node: Node): boolean {
  const { value } = node;
  return (
    isMessageList(value) ||
    isMessageList(valueAt(value, 'messages')) ||
    dialectOf(value)?.holdsRequest(documentOf(node)) === true
  );
}

export const wrapper: Format = {
  id: 'wrapped',
  label: 'Messages in other JSON',
  traits: { cacheAccounting: 'unknown' },
  // A notebook only quotes what its cells printed.
  recognise: (head) =>
    head.records.length > 0 && !('cells' in head.root) && survey(head).holders * 2 >= head.records.length,
  opensItself: () => false,
  *readDocument(document, { builder, head }) {
    const unwrapper = new Unwrapper(builder, head);
    for (const key of document.keys) {
      const holdsMany = document.count(key) !== null && !dialectOfValue(head.root[key]);
      if (!holdsMany) unwrapper.record(document.get(key), `/${key}`, key);
      for (const item of holdsMany ? document.items(key) : []) {
        unwrapper.record(item, `/${key}/*`, key);
        yield;
      }
    }
  },
  readRecords({ builder, head }) {
    const unwrapper = new Unwrapper(builder, head);
    return { record: (record) => unwrapper.record(record) };
  },
};
