// The Vercel AI SDK: UI messages, model messages and the UI stream, whose parts share most of their names.
import { oneLine } from '../../display/text';
import { epochMs } from '../../model/clock';
import type { Call } from '../../model/events';
import type { ResultInput } from '../../model/inputs';
import type { UsageInput } from '../../model/usage';
import type { CallStatus } from '../../model/values';
import { type Node, stringAt, valueAt } from '../../source/node';
import { STREAM_DONE } from '../../source/sse';
import { firstAt } from '../shared/nodes';
import { amountOf } from '../shared/validate';
import type { RecordKind } from './dialect';
import { frameworkDialect, type Reader, type Reply, setInput, Steps } from './steps';

/** By the state of a UI part, or the type of a chunk without its `tool-`. Version 4 says `result`. */
const ENDINGS = new Map<unknown, CallStatus>([
  ['output-available', 'ok'],
  ['result', 'ok'],
  ['output-error', 'error'],
  ['input-error', 'error'],
  ['error', 'error'],
  ['output-denied', 'denied'],
]);
const WRAPPED_OUTPUTS = new Map<unknown, CallStatus>([
  ['text', 'ok'],
  ['json', 'ok'],
  ['content', 'ok'],
  ['error-text', 'error'],
  ['error-json', 'error'],
  ['execution-denied', 'denied'],
]);
const ASIDE = /^(?:source|data-|raw$|custom$|tool-approval-|reasoning-file$)/;
const OWN_CHUNK = /^(?:(?:start|finish)-step|tool-(?:input|output)-(?:start|delta|available|error|denied))$/;

function isOwnPart(part: unknown): boolean {
  const type = stringAt(part, 'type') ?? '';
  if (type === 'reasoning') return stringAt(part, 'text') !== undefined;
  return (
    /^(?:step-start|tool-invocation)$/.test(type) ||
    (/^tool-|^dynamic-tool$/.test(type) && Boolean(valueAt(part, 'toolCallId')))
  );
}

function isOwn(value: unknown): boolean {
  const type = stringAt(value, 'type') ?? '';
  if (OWN_CHUNK.test(type) || (/^(?:text|reasoning)-delta$/.test(type) && stringAt(value, 'id') !== undefined))
    return true;
  if (!/^(?:user|assistant|tool)$/.test(stringAt(value, 'role') ?? '')) return false;
  const parts = valueAt(value, 'parts') ?? valueAt(value, 'content');
  const isUiText = valueAt(value, 'parts', 0, 'type') === 'text' && stringAt(parts, 0, 'text') !== undefined;
  if (isUiText && stringAt(value, 'id') !== undefined) return true;
  return Boolean(valueAt(value, 'toolInvocations', 0, 'toolCallId')) || (Array.isArray(parts) && parts.some(isOwnPart));
}

function usageIn(usage: Node): UsageInput {
  const details = usage.at('inputTokenDetails');
  return {
    inputTokens: amountOf(usage.first('inputTokens', 'promptTokens')),
    outputTokens: amountOf(usage.first('outputTokens', 'completionTokens')),
    cacheReadTokens: amountOf(details.at('cacheReadTokens')) ?? amountOf(usage.at('cachedInputTokens')),
    cacheWriteTokens: amountOf(details.at('cacheWriteTokens')),
  };
}

/** A model message says how a tool ended in a wrapper around its output. */
function wrappedResult(part: Node): ResultInput {
  const output = part.first('output', 'result');
  const status = WRAPPED_OUTPUTS.get(part.at('output', 'type').value);
  return status
    ? { status, output: output.first('value', 'reason') }
    : { status: part.at('isError').value ? 'error' : 'ok', output };
}

function outputOf(part: Node): Node | null {
  return firstAt(part, [['errorText'], ['output'], ['result'], ['error'], ['approval', 'reason']]);
}

class AiSdkReader extends Steps implements Reader {
  /** The latest of a stream, which tells its stop reason only after the step has ended. */
  private streamed: Reply | null = null;

  /** The ids of calls whose input was refused, which get their error twice. */
  private readonly refused = new Set<unknown>();

  kindOf(record: Node): RecordKind {
    return Array.isArray(record.at('messages').value) ? 'body' : record.at('role').string ? 'message' : 'event';
  }

  message(message: Node): void {
    const { builder } = this;
    const [role, metadata] = [message.at('role').string, message.at('metadata')];
    const content = message.at('parts', 0).exists ? message.at('parts') : message.at('content');
    this.inHistory();
    builder.clock.now = epochMs(message.at('createdAt').value ?? metadata.at('createdAt').value);
    if (role === 'user') return this.prompt(message, content);
    if (role === 'system') return this.system(message, content);
    if (role !== 'assistant' && role !== 'tool') {
      builder.turn.resultsNotRecorded();
      if (message.value !== undefined) builder.unknown(message, 'Unknown message');
      return;
    }
    const parts = [...(message.at('parts').exists ? [] : message.at('toolInvocations').items()), ...content.items()];
    for (const part of parts) this.part(part, message);
    if (content.string) this.part(content, message);
    this.close();
    if (role === 'assistant') this.readMetadata(metadata);
  }

  event(chunk: Node): void {
    const { builder } = this;
    if (chunk.value === undefined || chunk.value === STREAM_DONE) return;
    if (Array.isArray(chunk.value)) return chunk.items().forEach((message) => this.message(message));
    const type = chunk.at('type').string ?? 'Unknown record';
    const [, prose, phase] = /^(text|reasoning)-(start|delta|end)$/.exec(type) ?? [];
    if (prose) {
      const piece = chunk.first('delta', 'text', 'textDelta');
      if (phase === 'delta')
        this.streaming(chunk).append(prose === 'text' ? prose : 'reasoning', chunk.at('id').value, chunk, piece);
    } else if (/^tool-(?:input|output|call$|result$|error$)/.test(type))
      this.toolChunk(chunk, type.slice('tool-'.length));
    else if (type === 'start-step') this.close();
    else if (type === 'finish-step') this.finishStep(chunk);
    else if (type === 'finish') this.finish(chunk);
    else if (type === 'error')
      this.fail(chunk, firstAt(chunk, [['errorText'], ['error', 'message'], ['error']]) ?? chunk);
    else if (type === 'abort') this.interrupt(chunk, chunk.at('reason'));
    else if (type === 'start' || type === 'message-metadata') builder.passOver(chunk, builder.note(chunk, type));
    else this.aside(chunk, type);
  }

  private part(part: Node, message: Node): void {
    const type = part.string === undefined ? (part.at('type').string ?? 'tool-invocation') : 'text';
    const reply = (): Reply => this.reply ?? this.begin(message.at('parts').exists ? part : message, 'history');
    if (type === 'step-start') this.close();
    else if (type === 'text' || type.endsWith('reasoning')) {
      // Without the marks of steps, a text after a result shows that the model was asked again.
      if (this.reply?.round.calls.some((call) => call.resultRef && !call.extra?.hosted)) this.close();
      reply().say(type === 'text' ? type : 'reasoning', part, part.string ? part : part.first('text', 'reasoning'));
    } else if (type === 'tool-result' && !part.at('state').exists)
      this.result(part, part.at('toolCallId'), wrappedResult(part));
    else if (!part.at('state').exists && ASIDE.test(type)) this.aside(part, type);
    else if (/^tool-|^dynamic-tool$/.test(type))
      this.toolPart(reply(), part.at('toolInvocation').exists ? part.at('toolInvocation') : part);
    else this.aside(part, type);
  }

  /** A model message's call, or a UI part, which holds the result too. */
  private toolPart(reply: Reply, part: Node): void {
    const { builder } = this;
    const name = part.first('toolName', 'type');
    const call = this.call(reply, part, name, part.first('input', 'args', 'rawInput'));
    const state = part.at('state').value;
    if (!part.at('toolName').exists) call.name = builder.trace.intern(call.name.replace(/^tool-/, ''));
    const status = part.at('approval', 'approved').value === false ? 'denied' : ENDINGS.get(state);
    if (status) builder.finish(call, part, { status, output: outputOf(part), durationMs: null });
    // The person may stop a response, or write on in place of approving.
    else if (state !== undefined) builder.turn.resultsNotRecorded([call]);
  }

  private call(reply: Reply, part: Node, name: Node, input: Node | null): Call {
    return reply.call(part, part.first('toolCallId', 'id'), name, input, part.at('providerExecuted').value === true);
  }

  private toolChunk(chunk: Node, kind: string): void {
    const { builder } = this;
    const id = chunk.first('toolCallId', 'id');
    let call = this.reply?.calls.get(id.value);
    if (kind === 'input-delta') {
      if (call) builder.append(call, chunk.first('inputTextDelta', 'delta'));
      else builder.missed(chunk);
    } else if (/^(?:input-(?:start|available|error)|call)$/.test(kind)) {
      // A stream that resumes after an approval may tell the call again.
      call ??= [builder.findCall(id.string)].find((earlier) => !earlier?.resultRef);
      setInput(
        (call ??= this.call(this.streaming(chunk), chunk, chunk.at('toolName'), null)),
        chunk.first('input', 'args'),
      );
    }
    const status = ENDINGS.get(kind);
    const isTold = kind === 'output-error' && this.refused.delete(id.value);
    if (kind === 'input-error') this.refused.add(id.value);
    // A preliminary output is replaced by the next.
    if (status && !isTold && chunk.at('preliminary').value !== true)
      this.result(chunk, id, { status, output: outputOf(chunk) });
  }

  private streaming(chunk: Node): Reply {
    return this.reply ?? (this.streamed = this.begin(chunk, 'stream'));
  }

  /** Only the server's own `fullStream` has a step's usage and model. */
  private finishStep(chunk: Node): void {
    const { builder, reply } = this;
    if (reply && chunk.at('usage').exists) builder.setUsage(reply.round, usageIn(chunk.at('usage')));
    if (reply) builder.setModel(reply.round, chunk.at('response', 'modelId').string);
    this.close();
  }

  private finish(chunk: Node): void {
    const { builder, streamed } = this;
    this.close();
    if (streamed?.round.status === 'completed' && !/failed|interrupted/.test(builder.thread.status))
      streamed.end(chunk.at('finishReason'));
    this.streamed = null;
    // The browser runs the tools that are left, or asks for approval.
    builder.turn.resultsNotRecorded();
    this.readMetadata(chunk.at('messageMetadata'));
  }

  /** The application's own, which is read where it keeps the SDK's names. */
  private readMetadata(metadata: Node): void {
    const usage = usageIn(metadata.at('totalUsage').exists ? metadata.at('totalUsage') : metadata.at('usage'));
    const isCounted = Object.values(usage).some((count) => count !== null);
    this.spend(isCounted ? [usage] : [], metadata.first('modelId', 'model').string);
    if (!isCounted) this.builder.passOver(metadata);
  }

  private aside(part: Node, type: string): void {
    const { builder } = this;
    if (type === 'file') builder.text(part, part);
    else if (type === 'tool-approval-request') builder.marker(part, 'info', 'Approval requested');
    else if (ASIDE.test(type)) builder.note(part, oneLine(type, 60));
    else builder.unknown(part, oneLine(type, 60));
  }
}

export const aiSdkDialect = frameworkDialect({
  isOwn,
  isFromModel: (message) => message.at('role').value === 'assistant',
  open: (builder) => new AiSdkReader(builder),
});
