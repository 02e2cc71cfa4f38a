import { oneLine } from '../../display/text';
import { readArguments } from '../../model/body';
import type { Builder } from '../../model/builder';
import { amend, type Call } from '../../model/events';
import type { Ending } from '../../model/turns';
import { isObject, type Node, valueAt } from '../../source/node';
import { isThreadId } from './header';

interface SubAgent {
  name: string;
  spawn: Call;
  /** It has answered or failed, so closing it stops nothing. */
  isDone: boolean;
}

const STOPPING_TOOL = /^(?:close|interrupt|stop)_agent$/;
const BADGES = { completed: undefined, failed: 'sub-agent failed', interrupted: 'sub-agent stopped' };

/** A spawn answers at once, so its call takes the outcome of the agent's work when that is known. */
export function endSubAgent(builder: Builder, spawn: Call, ending: Ending): void {
  builder.setStatus(spawn, ending === 'completed' ? 'ok' : 'error');
  amend(spawn, { badge: BADGES[ending] });
}

/** A state is a word, an object with that word as its key, or in `codex exec` an object with a `status`. */
export function stateOf(state: unknown): unknown {
  return isObject(state) ? (state.status ?? Object.keys(state)[0]) : state;
}

function targetsOf(args: unknown): unknown[] {
  return ['targets', 'ids', 'target', 'id'].flatMap((key) => valueAt(args, key) ?? []);
}

/** The threads that this one spawned, and what it learns of them. */
export class SubAgents {
  /** By thread id, and by path or task name where the agent has one. */
  private readonly known = new Map<unknown, SubAgent>();

  /** Without the `path` of a rollout, their own files are not looked for. */
  constructor(
    private readonly builder: Builder,
    private readonly path?: string,
  ) {}

  /** `source` is the call's result or a report of its end. Its fields' names depend on the version. */
  read(call: Call, source: Node): void {
    if (call.name === 'spawn_agent' || (call.extra?.uncounted && source.at('kind').value === 'started'))
      return this.add(call, source);
    if (this.known.size === 0) return;
    const isStopping = STOPPING_TOOL.test(call.name);
    const { value: states } = source.first('agents_states', 'statuses', 'previous_status', 'status');
    if (isObject(states)) for (const [id, state] of Object.entries(states)) this.learn(id, state, isStopping);
    if (isStopping && !source.at('agents_states').exists)
      for (const target of targetsOf(readArguments(call.input))) this.learn(target, states, true);
  }

  /** A tool that stops an agent reports the state that it had before. */
  learn(id: unknown, state: unknown, isStopping = false): void {
    const agent = this.known.get(id);
    if (!agent) return;
    const word = stateOf(state);
    const isAtWork = word === 'running' || word === 'pending_init';
    if (isAtWork) agent.isDone = false;
    if (word === 'completed' || word === 'errored') {
      agent.isDone = true;
      endSubAgent(this.builder, agent.spawn, word === 'completed' ? word : 'failed');
    } else if (!agent.isDone && (isAtWork ? isStopping : word === 'interrupted' || word === 'shutdown'))
      endSubAgent(this.builder, agent.spawn, 'interrupted');
  }

  nameOf(id: unknown): string | undefined {
    return this.known.get(id)?.name;
  }

  /** The sub-agents that a call's arguments address, by name, if all are known. */
  addressees(args: unknown): string | undefined {
    const names = targetsOf(args).map((id) => this.nameOf(id));
    return names.length > 0 && names.every(Boolean) ? oneLine(names.join(', ')) : undefined;
  }

  private add(spawn: Call, source: Node): void {
    const id =
      source.first('agent_id', 'new_thread_id', 'agent_thread_id').value ?? source.at('receiver_thread_ids', 0).value;
    if (this.known.has(id)) return;
    const path = source.first('agent_path', 'task_name').string;
    const nickname =
      source.first('nickname', 'new_agent_nickname').string ?? source.at('receiver_agents', 0, 'agent_nickname').string;
    const agent = this.known.get(path);
    const added =
      agent?.spawn === spawn ? agent : { name: oneLine(nickname ?? path ?? 'Sub-agent', 60), spawn, isDone: false };
    for (const key of [id, path, path?.split('/').at(-1)]) if (typeof key === 'string') this.known.set(key, added);
    if (this.path !== undefined && isThreadId(id))
      this.builder.link({ call: spawn, name: added.name, from: this.path, key: id });
    else if (this.path === undefined && typeof id === 'string') this.builder.lacksLogOf(spawn);
  }
}
