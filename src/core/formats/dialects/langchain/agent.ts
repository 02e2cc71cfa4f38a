import { addUsage, type UsageInput, usageOf } from '../../../model/usage';
import type { Node } from '../../../source/node';
import { noteArguments } from '../openai-common';
import { type Reply, Steps } from '../steps';
import { callsIn, fieldsOf, putCall, readBlock, readContent, roleOf, stopOf } from './messages';

/** The messages of one graph: whole, in chunks, or as the events of LangGraph's server protocol. */
export class Agent extends Steps {
  /** By message id, for a stream that tells a message again. Parallel nodes take turns, so several may be open. */
  private readonly replies = new Map<unknown, Reply>();
  private readonly fragmented = new WeakSet<Reply>();
  /** By the run or node that sends the protocol's events. */
  private readonly started = new Map<string, Reply>();

  whole(message: Node, source: 'history' | 'excerpt'): void {
    const { builder } = this;
    const [role, fields] = [roleOf(message.value), fieldsOf(message)];
    if (role === 'ai') this.answer(message, fields, source);
    else if (role === 'tool') this.toolMessage(message, fields);
    else if (role === 'system') this.system(message, fields.at('content'));
    else if (role === 'remove') builder.note(message, 'Message removed');
    else {
      if (source === 'excerpt') builder.turn.resultsNotRecorded();
      if (role) return this.prompt(message, fields.at('content'));
      builder.turn.resultsNotRecorded();
      if (message.value !== undefined) builder.unknown(message, 'Unknown message');
    }
  }

  chunk(message: Node, model: string | undefined): void {
    const { builder } = this;
    const fields = fieldsOf(message);
    const id = fields.at('id').string;
    const reply = (id ? this.replies.get(id) : this.reply) ?? this.open(message, id, 'excerpt', model);
    this.fragmented.add(reply);
    readContent(reply, fields, (kind, origin, text, key) => reply.append(kind, key, origin, text));
    const pieces = fields.at('tool_call_chunks').items();
    // Some providers send a call whole.
    for (const call of pieces.length > 0 ? [] : fields.at('tool_calls').items())
      putCall(reply, call, call.at('id').string);
    for (const piece of pieces) {
      const [callId, name, index] = [piece.at('id'), piece.at('name'), piece.at('index').number];
      let call = reply.calls.get(index ?? callId.value);
      const isNew = !call || (callId.string && callId.string !== call.callId);
      if (isNew && name.string) call = reply.call(piece, callId, name, null, false, index ?? callId.value);
      call ??= reply.round.calls.at(-1);
      if (call) builder.append(call, piece.at('args'));
      else builder.missed(piece);
    }
    // Each chunk's usage is an increment.
    if (fields.at('usage_metadata').exists) {
      const sum = usageOf(this.usageIn(fields.at('usage_metadata')));
      addUsage(sum, reply.round.usage);
      builder.setUsage(reply.round, sum);
    }
    const stop = stopOf(fields);
    if (!stop.string) return;
    reply.end(stop);
    if (!/length|max_/i.test(stop.string)) reply.checkFragments();
  }

  /** The `data` of an event on the protocol's `messages` channel. Only the model's are read: the state has the others. */
  streamed(data: Node, sender: string): void {
    const { builder } = this;
    const event = data.at('event').string;
    if (event === 'message-start') {
      this.started.delete(sender);
      if (!/^(?:ai|assistant)$/.test(data.at('role').string ?? 'ai')) return;
      const id = data.first('id', 'message_id').string;
      const opened = this.replies.get(id) ?? this.open(data, id, 'stream', data.at('metadata', 'model').string);
      this.started.set(sender, opened);
      this.fragmented.add(opened);
    }
    const reply = this.started.get(sender);
    if (!reply) return;
    if (data.at('usage').exists) builder.setUsage(reply.round, this.usageIn(data.at('usage')));
    if (event === 'message-finish') {
      const [{ at }, { now }] = [reply.round, builder.clock];
      if (at !== null && now !== null) builder.clock.time(reply.round, { durationMs: now - at, basis: 'elapsed' });
      reply.end(data.first('reason', 'finishReason'));
    } else if (event === 'error') this.fail(data, data.at('message'));
    else if (event?.startsWith('content-block')) this.streamedBlock(reply, data, event === 'content-block-finish');
  }

  /** The `data` of an event on the protocol's `tools` channel. */
  toolEvent(data: Node): void {
    const [event, id, output] = [data.at('event').string, data.at('tool_call_id'), data.at('output')];
    if (this.builder.findCall(id.string)?.resultRef) return;
    if (event === 'tool-started' && !this.builder.findCall(id.string)) {
      this.builder.call(data, { id, name: data.at('tool_name').string ?? '(unnamed)', input: data.at('input') });
    } else if (event === 'tool-error') this.result(data, id, { status: 'error', output: data.at('message') });
    else if (event !== 'tool-finished') return;
    else if (roleOf(output.value) === 'tool') this.toolMessage(data, fieldsOf(output), id);
    else this.result(data, id, { status: 'ok', output });
  }

  private streamedBlock(reply: Reply, data: Node, isWhole: boolean): void {
    const [sent, index] = [data.first('delta', 'content', 'content_block'), data.at('index').value];
    if (sent.at('type').value === 'tool-call-delta') {
      const call = reply.calls.get(index);
      return call ? this.builder.append(call, sent.at('args')) : this.builder.missed(sent);
    }
    // The fields of a `block-delta` replace the block's, so its arguments are all that have come so far.
    const block = sent.at('type').value === 'block-delta' ? sent.at('fields') : sent;
    const isRead = readBlock(reply, block, index, (kind, origin, text, key) => {
      if (isWhole) reply.say(kind, origin, text, key);
      else reply.append(kind, key, origin, text);
    });
    if (!isRead && (reply.calls.has(index) || block.at('name').string)) putCall(reply, block, index);
  }

  private usageIn(usage: Node): UsageInput {
    return {
      inputTokens: this.amount(usage.first('input_tokens', 'prompt_tokens', 'promptTokens')),
      outputTokens: this.amount(usage.first('output_tokens', 'completion_tokens', 'completionTokens')),
      cacheReadTokens: this.amount(usage.at('input_token_details', 'cache_read')),
      cacheWriteTokens: this.amount(usage.at('input_token_details', 'cache_creation')),
    };
  }

  private open(origin: Node, id: string | undefined, source: 'history' | 'stream' | 'excerpt', model?: string): Reply {
    const reply = this.begin(origin, source, model);
    if (id && source !== 'history') this.replies.set(id, reply);
    return reply;
  }

  private answer(message: Node, fields: Node, source: 'history' | 'excerpt'): void {
    const { builder } = this;
    const id = fields.at('id').string;
    const known = this.replies.get(id);
    const reply = known ?? this.open(message, id, source);
    const isTold = { text: false, reasoning: false };
    if (this.fragmented.has(reply))
      Object.assign(isTold, { text: reply.has('text'), reasoning: reply.has('reasoning') });
    const blocks = readContent(reply, fields, (kind, origin, text, key) => {
      if (!isTold[kind]) reply.say(kind, origin, text, key);
    });
    for (const [at, call] of callsIn(fields, blocks).entries())
      putCall(reply, call, known && (call.at('id').string ?? at));
    for (const invalid of source === 'history' ? fields.at('invalid_tool_calls').items() : []) {
      const call = builder.findCall(invalid.at('id').string);
      if (call) noteArguments(builder, call);
      if (call) builder.turn.callsNeverRan([call]);
    }
    const usage = fields.at('usage_metadata');
    const counts = usage.exists ? usage : fields.at('response_metadata').first('token_usage', 'tokenUsage', 'usage');
    if (counts.exists) builder.setUsage(reply.round, this.usageIn(counts));
    if (reply.round === builder.current && builder.thread.status !== 'failed') reply.end(stopOf(fields));
    this.reply = null;
  }

  private toolMessage(message: Node, fields: Node, id = fields.at('tool_call_id')): void {
    const result = {
      status: fields.at('status').value === 'error' ? 'error' : 'ok',
      output: fields.at('content'),
    } as const;
    // The legacy function call has no id.
    const legacy = id.string ? undefined : this.builder.current?.calls.find((call) => !call.callId && !call.resultRef);
    if (legacy) this.builder.finish(legacy, message, result);
    else this.result(message, id, result);
    this.reply = null;
  }
}
