import { createHash } from 'node:crypto';
import { prettyJson } from '../../model/content';
import type { Thread } from '../../model/thread';
import type { JsonDocument } from '../../source/document';
import type { Node } from '../../source/node';

function digestOf(items: Iterable<Node>, limit: number): { count: number; digest: string } {
  const hash = createHash('sha256');
  let count = 0;
  for (const item of items) {
    if (count === limit) break;
    hash.update(prettyJson(item.value));
    count++;
  }
  return { count, digest: hash.digest('base64') };
}

/** In a log of requests each repeats the one before it, and would have its calls shown and counted again. */
export class RequestLog {
  private last: { count: number; digest: string; rounds: number } | null = null;

  constructor(
    private readonly thread: Thread,
    /** The member that holds the conversation. */
    private readonly key: string,
    private readonly isFromModel: (item: Node) => boolean,
  ) {}

  get isEmpty(): boolean {
    return this.last === null;
  }

  /** How many leading items are shown already, in the request before or in the response to it. */
  repeatedIn(request: JsonDocument): number {
    const { last, key } = this;
    if (!last?.count || digestOf(request.items(key), last.count).digest !== last.digest) return 0;
    if (this.thread.tally.rounds === last.rounds) return last.count;
    const added = [...request.items(key)].slice(last.count);
    const firstNew = added.findIndex((item) => !this.isFromModel(item));
    return last.count + (firstNew < 0 ? added.length : firstNew);
  }

  /** Call it once the request has been read. */
  remember(request: JsonDocument): void {
    this.last = { ...digestOf(request.items(this.key), Infinity), rounds: this.thread.tally.rounds };
  }
}
