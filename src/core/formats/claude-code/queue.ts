import { readableOf } from '../../model/content';
import { Node, type Ref } from '../../source/node';
import type { Agent } from '../dialects/claude-code/agent';
import { type Fields, labelOf } from '../dialects/claude-code/records';
import { digestOf } from '../shared/digest';

interface Queued {
  record: Ref;
  at: number | null;
  digest: string;
  /** It has left the queue for the model, and the log has not shown it as a message so far. */
  isTaken: boolean;
}

/** More than a person types ahead. Without a limit, a log that never empties its queue would be slow to read. */
const MAX_QUEUED = 256;

function digestOfText(content: unknown): string {
  return digestOf(readableOf(content).text.trim());
}

/** What was typed, or notified, while the agent worked. Some releases pass it to the model and log it nowhere else. */
export class PromptQueue {
  private queued: Queued[] = [];

  constructor(private readonly agent: Agent) {}

  read(record: Node, { type, operation, content, reason }: Fields): void {
    const { builder, tasks } = this.agent;
    const isAdded = operation === 'enqueue' && content !== undefined;
    builder.note(record, isAdded ? 'Queued message' : labelOf(type), isAdded ? record.at('content') : null);
    const digest = content === undefined ? undefined : digestOfText(content);
    if (isAdded && digest) {
      this.queued.push({ record: record.ref(), at: builder.clock.now, digest, isTaken: false });
      if (this.queued.length > MAX_QUEUED) this.queued.shift();
      if (typeof content === 'string' && content.startsWith('<task-notification>'))
        tasks.readNotifications(builder, content);
    } else if (operation === 'dequeue' || operation === 'remove') {
      const entry = this.queued.find((one) => !one.isTaken && (digest ?? one.digest) === one.digest);
      if (entry && (reason ?? 'absorbed_mid_turn') === 'absorbed_mid_turn') entry.isTaken = true;
      else this.queued = this.queued.filter((one) => one !== entry);
    } else if (operation === 'popAll') this.queued = this.queued.filter(({ isTaken }) => isTaken);
  }

  /** The log has a message that is no result. If none is queued in its words, the client reworded or joined them. */
  logged(content: unknown): void {
    if (this.queued.length === 0) return;
    const digest = digestOfText(content);
    const same = this.queued.find((one) => one.digest === digest);
    this.queued = this.queued.filter((one) => (same ? one !== same : !one.isTaken));
  }

  /** The model answers, so what it was given and the log has not shown is shown now. */
  showTaken(): void {
    if (!this.queued.some(({ isTaken }) => isTaken)) return;
    const { clock } = this.agent.builder;
    const { now } = clock;
    for (const { record, at } of this.queued.filter(({ isTaken }) => isTaken)) {
      const node = Node.from(record);
      clock.now = at;
      this.agent.readQueued(node, {}, node.at('content'));
    }
    clock.now = now;
    this.queued = this.queued.filter(({ isTaken }) => !isTaken);
  }
}
