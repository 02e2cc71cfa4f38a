// LangChain's messages, and what LangGraph wraps them in: a state, a checkpoint, or a stream in any of its modes.
import { oneLine } from '../../../display/text';
import type { Builder } from '../../../model/builder';
import { epochMs } from '../../../model/clock';
import { isObject, type Node, stringAt, valueAt } from '../../../source/node';
import { digestOf } from '../../shared/digest';
import type { RecordKind } from '../dialect';
import { frameworkDialect, type Reader } from '../steps';
import { Agent } from './agent';
import { fieldsOf, isChunk, isOwnMessage, roleOf } from './messages';

/** Far enough for `[namespace, mode, {node: {messages: […]}}]`. */
const MAX_DEPTH = 6;
const CHANNELS = /^(?:lifecycle|messages|tools|values|updates|checkpoints|tasks)$/;
const CALLBACK = /^on_(?:chat_model|chain|tool|llm|prompt|parser|retriever)_(?:start|stream|end)$/;
const STATE_KEYS = ['values', 'channel_values', 'checkpoint', 'data', 'payload', 'input', 'result'];
/** What only LangGraph's states, checkpoints and stream parts have beside those. */
const WRAPPER_KEYS = ['event', 'ns', 'next', 'checkpoint', 'channel_values', 'thread_id', 'step'];

function isProtocolEvent(value: unknown): boolean {
  return CHANNELS.test(stringAt(value, 'method') ?? '') && Array.isArray(valueAt(value, 'params', 'namespace'));
}

/** Only LangGraph's own wrappers are looked into: a tracer's record holds such messages too. */
function isOwn(value: unknown, depth = 0): boolean {
  if (typeof value !== 'object') return false;
  if (isOwnMessage(value) || isProtocolEvent(value)) return true;
  if (depth === MAX_DEPTH - 1) return false;
  if (Array.isArray(value)) return value.some((item) => isOwn(item, depth + 1));
  if (!isObject(value)) return false;
  if (CALLBACK.test(stringAt(value, 'event') ?? '')) return 'run_id' in value && isObject(value.data);
  const keys = Object.keys(value);
  const isUpdate = keys.length === 1 && Array.isArray(valueAt(value, ...keys, 'messages'));
  const isWrapper = depth > 0 || WRAPPER_KEYS.some((key) => key in value);
  const inner = isUpdate ? keys : isWrapper ? keys.filter((key) => STATE_KEYS.includes(key)) : [];
  return isOwn(value.messages, depth + 1) || inner.some((key) => isOwn(value[key], depth + 1));
}

/** One that `isListed` stands under the key `messages`, as in a state, where it is whole and may have a plain `role`. */
function messagesIn(node: Node, depth = 0, isListed = false): { message: Node; isListed: boolean }[] {
  const { value } = node;
  if (roleOf(value) && (isListed || !stringAt(value, 'role'))) return [{ message: node, isListed }];
  if (depth === MAX_DEPTH || typeof value !== 'object' || value === null) return [];
  if (Array.isArray(value)) return node.items().flatMap((item) => messagesIn(item, depth + 1, isListed));
  return Object.keys(value).flatMap((key) => messagesIn(node.at(key), depth + 1, key === 'messages'));
}

/** Whether a chunk in it is the sum of those so far. The server's `messages/partial` sends that alone in a list. */
function holdsSums({ value }: Node): boolean {
  const data = valueAt(value, 'data') ?? value;
  return (Array.isArray(data) && data.length === 1) || /^on_(?!chat_model_stream)/.test(stringAt(value, 'event') ?? '');
}

/** The graphs, from the outermost, inside which a record was sent. */
function graphsOf(value: unknown, metadata: unknown): unknown[] {
  const node = stringAt(metadata, 'langgraph_checkpoint_ns');
  if (node) return node.split('|').slice(0, -1);
  const path = valueAt(value, 'params', 'namespace') ?? valueAt(value, 'ns') ?? valueAt(value, 0);
  if (!Array.isArray(path)) return stringAt(value, 'event')?.split('|').slice(1) ?? [];
  return /^(?:messages|tools|lifecycle)$/.test(stringAt(value, 'method') ?? '') ? path.slice(0, -1) : path;
}

/** What comes with a chunk or a callback, to say which node and model it is from. */
function metadataOf(value: unknown): unknown {
  const pair: unknown = Array.isArray(value)
    ? [value, value.at(-1)].find((each) => isObject(valueAt(each, 1)))
    : valueAt(value, 'data');
  return valueAt(value, 'metadata') ?? valueAt(pair, 1);
}

class LangChainReader implements Reader {
  private readonly main: Agent;
  /** By the namespace of the tool that runs it. */
  private readonly subAgents = new Map<string, Agent>();
  /** A stream repeats the whole state at each step. By message id: its digest, if it may still grow. */
  private readonly seenIds = new Map<string, string | null>();
  /** By digest, for the messages that get their id late or never: whether it has had one. */
  private readonly seenContents = new Map<string, boolean>();

  constructor(builder: Builder) {
    this.main = new Agent(builder);
  }

  kindOf(record: Node): RecordKind {
    return roleOf(record.value) && !isChunk(record) ? 'message' : 'event';
  }

  message(message: Node): void {
    this.main.inHistory();
    this.main.whole(message, 'history');
  }

  event(record: Node): void {
    const { value } = record;
    if (value === undefined) return;
    const metadata = metadataOf(value);
    const agent = this.agentOf(graphsOf(value, metadata));
    const { builder } = agent;
    const [channel, data] = [record.at('method').string, record.at('params', 'data')];
    builder.clock.now = epochMs(record.at('params', 'timestamp').value);
    if (channel === 'tools') return agent.toolEvent(data);
    if (channel === 'messages' && data.at('event').string) {
      return agent.streamed(data, digestOf(data.at('run_id').value ?? record.at('params', 'namespace').value ?? ''));
    }
    const messages = messagesIn(record);
    const callback = record.at('event').string ?? '';
    const counts = new Map<string, number>();
    // A prompt's messages come again as the model's input.
    for (const { message, isListed } of /^on_(?:parser|prompt)_/.test(callback) ? [] : messages) {
      const isLoose = isChunk(message) && !isListed;
      // A chain passes on the chunks of its model.
      if (isLoose && callback === 'on_chain_stream') continue;
      if (isLoose && !holdsSums(record)) agent.chunk(message, stringAt(metadata, 'ls_model_name'));
      else if (this.isNew(agent, message, counts)) agent.whole(message, 'excerpt');
    }
    if (messages.length === 0) this.readOther(agent, record, channel === undefined ? record : data);
  }

  private readOther(agent: Agent, record: Node, data: Node): void {
    const name = record.first('method', 'event', 0).string;
    const isFailure =
      data.at('event').value === 'failed'
        ? !record.at('params', 'namespace', 0).exists
        : data.at('error').string && data.at('message').string;
    if (isFailure) agent.fail(record, data.first('message', 'error'));
    else if (CHANNELS.test(name ?? '') || CALLBACK.test(name ?? '')) agent.builder.note(record, name ?? '');
    else agent.builder.unknown(record, oneLine(name ?? 'Event', 60));
  }

  /** Also true for a response that has changed, which is then read over the one shown. */
  private isNew({ builder }: Agent, message: Node, counts: Map<string, number>): boolean {
    const [role, fields] = [roleOf(message.value), fieldsOf(message)];
    const id = fields.at('id').string;
    const earlier = id ? this.seenIds.get(id) : undefined;
    if (earlier === null) return false;
    const keys = ['content', 'tool_calls', 'tool_call_id', 'usage_metadata'];
    const digest = digestOf([role, ...keys.map((key) => fields.at(key).value ?? null)]);
    if (id) this.seenIds.set(id, role === 'ai' ? digest : null);
    if (earlier !== undefined) return earlier !== digest;
    if (builder.findCall(fields.at('tool_call_id').string)?.resultRef) return false;
    const nth = (counts.get(digest) ?? 0) + 1;
    counts.set(digest, nth);
    const hadId = this.seenContents.get(`${nth} ${digest}`);
    this.seenContents.set(`${nth} ${digest}`, Boolean(id) || hadId === true);
    return hadId === undefined || (hadId && Boolean(id));
  }

  /** A graph that runs inside a tool is a sub-agent. Any other shares its messages with the one around it. */
  private agentOf(graphs: unknown[]): Agent {
    let agent = this.main;
    for (const graph of graphs) {
      if (typeof graph !== 'string' || !graph.startsWith('tools:')) continue;
      const { builder } = agent;
      // Which of several running calls it serves is not recorded.
      const running = builder.current?.calls.filter((call) => !call.resultRef) ?? [];
      agent =
        this.subAgents.get(graph) ??
        new Agent(builder.subAgent(running.length === 1 ? (running[0] ?? null) : null, 'subgraph'));
      this.subAgents.set(graph, agent);
    }
    return agent;
  }
}

export const langChainDialect = frameworkDialect({
  isOwn: (value) => isOwn(value),
  isFromModel: ({ value }) => roleOf(value) === 'ai',
  open: (builder) => new LangChainReader(builder),
});
