import { createHash } from 'node:crypto';
import { prettyJson } from '../../model/content';
import type { Thread } from '../../model/events';
import type { JsonDocument } from '../../source/document';
import type { Node } from '../../source/node';

/** Equal for a list of items and for the same list when it is sent again. */
type Digest = (items: readonly Node[]) => string;

function exactDigest(items: readonly Node[]): string {
  const hash = createHash('sha256');
  for (const item of items) hash.update(prettyJson(item.value));
  return hash.digest('base64');
}

/** In a log of requests each repeats the one before it, and would have its calls shown and counted again. */
export class RequestLog {
  private last: { count: number; digest: string; rounds: number } | null = null;

  constructor(
    private readonly thread: Thread,
    /** The member that holds the conversation. */
    private readonly key: string,
    private readonly isFromModel: (item: Node) => boolean,
    private readonly digestOf: Digest = exactDigest,
  ) {}

  get isEmpty(): boolean {
    return this.last === null;
  }

  /** How many leading items are shown already, in the request before or in the response to it. */
  repeatedIn(request: JsonDocument): number {
    const { last } = this;
    if (!last?.count) return 0;
    const items = [...request.items(this.key)];
    if (items.length < last.count || this.digestOf(items.slice(0, last.count)) !== last.digest) return 0;
    if (this.thread.tally.rounds === last.rounds) return last.count;
    const added = items.slice(last.count);
    const firstNew = added.findIndex((item) => !this.isFromModel(item));
    return last.count + (firstNew < 0 ? added.length : firstNew);
  }

  /** Call it once the request has been read. */
  remember(request: JsonDocument): void {
    const items = [...request.items(this.key)];
    this.last = { count: items.length, digest: this.digestOf(items), rounds: this.thread.tally.rounds };
  }
}
