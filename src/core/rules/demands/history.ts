// The history that a provider is sent: read again from a request, or from the active context of a log.
import { refsOf } from '../../model/body';
import type { Call, Thread, TraceEvent } from '../../model/events';
import { walk } from '../../model/placement';
import type { Api, SentRequest } from '../../model/requests';
import { Node, type Ref } from '../../source/node';
import { type Message, messageOf, type Part, partsOf } from './messages';
import { type Provider, providerOf } from './providers';

export interface RequestFacts {
  api: Api;
  model: string;
  provider: Provider | undefined;
  /** For its settings and tools. */
  body: Node;
}

export interface History {
  messages: Message[];
  /** Null for a log, which the client may mend before sending. */
  request: RequestFacts | null;
  /** In a log, the events of the active context. */
  events: readonly TraceEvent[];
}

function said(role: Message['role'], content: Node): Message {
  const cacheMarks: Ref[] = [];
  return { ref: content.ref(), role, content: content.ref(), parts: partsOf(content, cacheMarks), cacheMarks };
}

function isChatOnly(message: Node): boolean {
  const role = message.at('role').value;
  return (role !== 'user' && role !== 'assistant') || message.at('tool_calls').exists;
}

export function historyOfRequest({ api: spelling, model: named = '', ...refs }: SentRequest): History {
  const body = Node.from(refs.body);
  const model = body.first('model', 'modelId').string?.replace(/^models\//, '') ?? named;
  // On Bedrock and Vertex AI, a body for Claude has this member in place of a model.
  const provider = body.at('anthropic_version').exists ? 'Claude' : providerOf(model);
  const items = Node.from(refs.messages).items();
  // Without calls, a request to Claude is spelled like any chat, except that it must have a limit and lacks some roles.
  const fitsClaude = provider === 'Claude' && !model.includes('/') && body.at('max_tokens').exists;
  const api = spelling === 'chat' && fitsClaude && !items.some(isChatOnly) ? 'anthropic' : spelling;
  const messages = items.flatMap((item) => messageOf(item) ?? []);
  if (Array.isArray(body.at('system').value)) messages.unshift(said('system', body.at('system')));
  return { messages, request: { api, model, provider, body }, events: [] };
}

/** The thread's events that are neither rewound nor compacted away, before the one with the id `end`. */
export function activeContext(thread: Thread, end = Infinity): TraceEvent[] {
  const live: TraceEvent[] = [];
  for (const { event } of walk(thread.events, ({ kind, abandoned }) => kind === 'fold' && !abandoned))
    if (event.thread === thread && !event.abandoned && event.kind !== 'fold' && event.id < end) live.push(event);
  const compaction = live.findLast(({ extra }) => extra?.marker === 'compaction');
  const start = compaction?.extra?.keptFrom ?? compaction?.id ?? 0;
  return live.filter(({ id }) => id >= start);
}

/** Undefined for a record of an agent that stores no provider's messages. */
function messagesInRecord(record: Node): Message[] | undefined {
  const payload = record.at('payload');
  if (record.at('subtype').value === 'local_command')
    return [{ ...said('user', record.at('content')), ref: record.ref(), isCommand: true }];
  if (record.at('message', 'role').value === 'bashExecution')
    return [{ ...said('user', record.at('message', 'command')), ref: record.ref(), isCommand: true }];
  if (record.at('type').value === 'custom_message')
    return [{ ...said('user', record.at('content')), ref: record.ref() }];
  if (record.at('attachment', 'type').value === 'queued_command')
    return [{ ...said('user', record.at('attachment', 'prompt')), ref: record.ref() }];
  if (record.at('type').value === 'event_msg' || record.at('isApiErrorMessage').value === true) return [];
  // A response that failed is not sent again.
  if (record.at('message', 'stopReason').value === 'error') return [];
  const items = [record.at('message'), payload, record, ...payload.at('replacement_history').items()];
  const messages = items.flatMap((item) => messageOf(item) ?? []);
  return messages.length > 0 ? messages : undefined;
}

function messageOfCall(call: Call, isResult: boolean): Message {
  const { ref, name, callId, idRef, output } = call;
  const facts = { id: callId ?? undefined, isHosted: false };
  const [content = ref] = refsOf(output);
  // OpenCode keeps a result's images beside its text.
  const attachments = Node.from(ref).at('state', 'attachments');
  const parts = isResult ? partsOf(attachments.at(0).exists ? attachments : Node.from(content), [], true) : [];
  const part: Part = isResult
    ? { ...facts, kind: 'result', ref: content, content, isError: false, parts }
    : { ...facts, kind: 'call', ref, idToken: idRef ?? ref, name, nameToken: ref, hasThoughtSignature: true };
  const role = isResult ? 'user' : 'assistant';
  return { ref, role, content: ref, parts: [part], cacheMarks: [], hasReasoningKey: true };
}

/** What the index alone tells, for a log in a shape of its own. */
function messagesOfEvent(event: TraceEvent, isResult: boolean): Message[] {
  if (event.kind === 'call') return [messageOfCall(event, isResult)];
  if (event.kind !== 'user' && event.kind !== 'text') return [];
  const [body, fragment] = refsOf(event.body);
  return body && !fragment ? [said(event.kind === 'user' ? 'user' : 'assistant', Node.from(body))] : [];
}

export function historyOfLog(events: readonly TraceEvent[]): History {
  let model: string | undefined;
  const places = events.flatMap((event) => {
    if (event.kind === 'round') model = event.model ?? undefined;
    const own = { event, model, ref: event.ref, role: 'own' };
    const result = event.kind === 'call' && event.resultRef ? [{ ...own, ref: event.resultRef, role: 'result' }] : [];
    return [own, ...result, ...event.also.map((ref) => ({ ...own, ref, role: 'copy' }))];
  });

  let last: { start: number; isRead: boolean } | undefined;
  const messages = places
    .sort((a, b) => a.ref.start - b.ref.start)
    .flatMap(({ event, model, ref: { file, start, end }, role }) => {
      if (last?.start === start && last.isRead) return [];
      const stored = messagesInRecord(Node.from(file.refTo(start, end)));
      last = { start, isRead: stored !== undefined };
      const found = stored ?? (role === 'copy' ? [] : messagesOfEvent(event, role === 'result'));
      return found.map((message) =>
        message.role === 'assistant' ? { ...message, model: message.model ?? model } : message,
      );
    });
  return { messages, request: null, events };
}
