import type { Builder } from '../../model/builder';
import { epochMs } from '../../model/clock';
import { documentOf, type JsonDocument } from '../../source/document';
import { isObject, type Node, valueAt } from '../../source/node';
import { amountOf } from '../shared/validate';
import type { Conversation, Dialect, RecordKind } from './dialect';
import { Dialogue } from './dialogue';

const NANOSECONDS_PER_MS = 1e6;

function isResponse(value: Record<string, unknown>): boolean {
  const hasAnswer = isObject(value.message) || typeof value.response === 'string';
  return hasAnswer && typeof value.done === 'boolean' && typeof value.model === 'string';
}

/** OpenAI's calls have a type, and arguments in a string. */
function isOwnMessage(message: unknown): boolean {
  if (!isObject(message)) return false;
  const call = valueAt(message.tool_calls, 0);
  if (message.role === 'tool') return typeof message.tool_name === 'string' && !('tool_call_id' in message);
  return (
    message.role === 'assistant' && isObject(call) && !('type' in call) && isObject(valueAt(call.function, 'arguments'))
  );
}

function recognise(value: unknown): boolean {
  if (!isObject(value)) return Array.isArray(value) && value.some(isOwnMessage);
  const { messages, model, think, keep_alive: keepAlive, options } = value;
  const hasOwnSettings = typeof model === 'string' && (think ?? keepAlive ?? valueAt(options, 'num_ctx')) !== undefined;
  return isResponse(value) || (Array.isArray(messages) && (hasOwnSettings || messages.some(isOwnMessage)));
}

class Ollama implements Conversation {
  private readonly dialogue: Dialogue;

  constructor(private readonly builder: Builder) {
    this.dialogue = new Dialogue(builder, false);
    builder.trace.traits.selfHosted = true;
  }

  kindOf(record: Node): RecordKind {
    return record.at('messages').exists ? 'body' : record.at('role').exists ? 'message' : 'event';
  }

  request(request: JsonDocument, repeated: number): Iterable<void> {
    this.dialogue.model = request.get('model').string;
    return this.dialogue.request(request.items('messages'), repeated, null, (message) => this.message(message));
  }

  message(message: Node): void {
    const { builder, dialogue } = this;
    const [role, content] = [message.at('role').value, message.at('content')];
    builder.clock.now = null;
    dialogue.message(message, role === 'assistant');
    if (role === 'assistant') this.readAnswer(message);
    else if (role === 'user') dialogue.user(message, content);
    else if (role === 'system') builder.marker(message, 'system', 'System prompt', content);
    else if (role !== 'tool') builder.unknown(message, 'Message');
    else
      dialogue.result(message, message.at('tool_call_id'), message.first('tool_name', 'name'), {
        status: 'ok',
        output: content,
      });
    if (message.at('images', 0).exists) builder.note(message.at('images'), 'Attached images');
  }

  *response(response: JsonDocument): Iterable<void> {
    yield this.read(response);
  }

  event(event: Node): void {
    if (event.at('error').exists) this.dialogue.fail(event, event.at('error'));
    else if (event.at('done').exists) this.read(documentOf(event));
    else if (event.exists) this.builder.unknown(event, 'Record');
  }

  endStream(): void {
    this.dialogue.endStream();
  }

  endHistory(): void {
    this.dialogue.endUserTurn();
  }

  /** A whole response is a stream of one chunk. */
  private read(chunk: JsonDocument): void {
    const { builder, dialogue } = this;
    const now = (builder.clock.now = epochMs(chunk.get('created_at').value));
    const isDone = chunk.get('done').value === true;
    if (dialogue.streaming) dialogue.streaming.alsoAt(chunk.ref);
    const round = dialogue.streaming ?? dialogue.response(chunk, chunk.get('model').string, !isDone);
    // `/api/generate` has the texts at the top, and `/api/chat` in a message.
    const [thinking, text] = [chunk.get('thinking'), chunk.get('response')];
    dialogue.say('reasoning', thinking, thinking);
    dialogue.say('text', text, text);
    this.readAnswer(chunk.get('message'));
    if (!isDone) return;
    builder.setUsage(round, {
      inputTokens: amountOf(chunk.get('prompt_eval_count')),
      outputTokens: amountOf(chunk.get('eval_count')),
    });
    dialogue.stop(chunk.get('done_reason'));
    const nanoseconds = amountOf(chunk.get('total_duration'));
    if (nanoseconds === null) return;
    const durationMs = nanoseconds / NANOSECONDS_PER_MS;
    builder.clock.time(round, { at: now && now - durationMs, durationMs, basis: 'measured' });
  }

  private readAnswer(message: Node): void {
    const { dialogue } = this;
    dialogue.say('reasoning', message, message.at('thinking'));
    dialogue.say('text', message, message.at('content'));
    for (const call of message.at('tool_calls').items())
      dialogue.call(call, call.at('function'), call.at('id'), call.at('function', 'arguments'));
  }
}

/** Ollama's `/api/chat`, and the responses of `/api/generate`. */
export const ollamaDialect: Dialect = {
  traits: { cacheAccounting: 'included', epochClock: true },
  historyKey: 'messages',
  recognise,
  holdsRequest: (body) => body.count('messages') !== null,
  holdsResponse: (body) => body.keys.includes('done'),
  isFromModel: (message) => message.at('role').value === 'assistant',
  open: (builder) => new Ollama(builder),
};
