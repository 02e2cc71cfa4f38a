import { oneLine } from '../../display/text';
import type { Builder } from '../../model/builder';
import type { Call } from '../../model/events';
import type { Node } from '../../source/node';
import { RolloutFinder } from './finder';
import { isThreadId } from './thread-id';

/** Links each spawned thread to the call that started it. */
export class Children {
  private readonly linked = new Set<string>();
  private readonly finder: RolloutFinder;

  constructor(
    private readonly builder: Builder,
    path: string,
  ) {
    this.finder = new RolloutFinder(path);
  }

  /** `source` is the call's result or a report of its end; which field names the child depends on the version. */
  adopt(call: Call, source: Node): void {
    if (call.name !== 'spawn_agent' && !(call.extra?.uncounted && source.at('kind').value === 'started')) return;
    const id = [
      source.at('agent_id'),
      source.at('new_thread_id'),
      source.at('agent_thread_id'),
      source.at('receiver_thread_ids', 0),
    ]
      .map(({ value }) => value)
      .find(isThreadId);
    if (!id || this.linked.has(id)) return;
    this.linked.add(id);
    const name = ['nickname', 'new_agent_nickname', 'agent_path'].map((key) => source.at(key).string).find(Boolean);
    this.builder.link({ call, name: oneLine(name ?? 'Sub-agent', 60), find: this.finder.lookUp(id, call.at) });
  }
}
