import { oneLine } from '../../display/text';
import type { Builder } from '../../model/builder';
import type { Call } from '../../model/events';
import { type Node, valueAt } from '../../source/node';
import { isThreadId } from './header';

/** Links each spawned thread to the call that started it. */
export class Children {
  /** Nicknames by thread id. */
  private readonly names = new Map<unknown, string>();

  constructor(
    private readonly builder: Builder,
    private readonly path: string,
  ) {}

  /** `source` is the call's result or a report of its end; which field names the child depends on the version. */
  adopt(call: Call, source: Node): void {
    if (call.name !== 'spawn_agent' && !(call.extra?.uncounted && source.at('kind').value === 'started')) return;
    const id =
      source.first('agent_id', 'new_thread_id', 'agent_thread_id').value ?? source.at('receiver_thread_ids', 0).value;
    if (!isThreadId(id) || this.names.has(id)) return;
    const name = source.first('nickname', 'new_agent_nickname', 'agent_path').string;
    const label = oneLine(name ?? 'Sub-agent', 60);
    this.names.set(id, label);
    this.builder.link({ call, name: label, from: this.path, key: id });
  }

  nameOf(threadId: unknown): string | undefined {
    return this.names.get(threadId);
  }

  /** The sub-agents that a call's arguments address, by name, if all are known. */
  addressees(args: unknown): string | undefined {
    const ids = ['targets', 'ids', 'target', 'id'].flatMap((key) => valueAt(args, key) ?? []);
    const names = ids.map((id) => this.nameOf(id));
    return names.length > 0 && names.every(Boolean) ? oneLine(names.join(', ')) : undefined;
  }
}
