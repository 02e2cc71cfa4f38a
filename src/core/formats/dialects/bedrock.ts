// Bedrock's blocks and stream events have no type: their one key decides.
import * as z from 'zod';
import type { Builder } from '../../model/builder';
import type { Call, Round } from '../../model/events';
import { documentOf, type JsonDocument } from '../../source/document';
import { isObject, type Node, type Ref, valueAt } from '../../source/node';
import { tokenCountsAt } from '../shared/token-counts';
import { tokens, validate } from '../shared/validate';
import type { Conversation, Dialect, RecordKind } from './dialect';
import { Dialogue } from './dialogue';

const usageSchema = z.object({
  inputTokens: tokens,
  outputTokens: tokens,
  cacheReadInputTokens: tokens,
  cacheWriteInputTokens: tokens,
});
const ATTACHMENT = /^(?:image|document|video|audio|cachePoint|guardContent|searchResult|toolAddition|toolRemoval)$/;
const BLOCK_EVENT = /^contentBlock(?:Start|Delta|Stop)$/;

const TOKEN_KEYS = {
  input: 'inputTokens',
  output: 'outputTokens',
  cacheRead: 'cacheReadInputTokens',
  cacheWrite: 'cacheWriteInputTokens',
};

function hasOwnBlocks(messages: unknown, keys = ['toolUse', 'toolResult', 'reasoningContent']): boolean {
  const isOwn = (block: unknown): boolean => isObject(block) && !('type' in block) && keys.some((key) => block[key]);
  const contents = Array.isArray(messages)
    ? messages.map((one) => valueAt(one, 'role') && valueAt(one, 'content'))
    : [];
  return contents.some((content) => Array.isArray(content) && content.some(isOwn));
}

function recognise(value: unknown): boolean {
  if (!isObject(value)) return hasOwnBlocks(value);
  if (valueAt(value.messageStart, 'role') === 'assistant' || isObject(valueAt(value.contentBlockDelta, 'delta')))
    return true;
  if (typeof value.stopReason === 'string' && Array.isArray(valueAt(value.output, 'message', 'content'))) return true;
  return (
    hasOwnBlocks(value.messages) ||
    (Boolean(value.modelId ?? value.inferenceConfig) && hasOwnBlocks(value.messages, ['text']))
  );
}

class Converse implements Conversation {
  private readonly dialogue: Dialogue;
  /** The calls of the streamed response, by index, with their arguments so far. */
  private readonly calls = new Map<unknown, { call: Call; json: string; end: Ref }>();

  constructor(private readonly builder: Builder) {
    this.dialogue = new Dialogue(builder);
    builder.pairBy({ uniqueIds: true });
  }

  kindOf(record: Node): RecordKind {
    return record.first('messages', 'output').exists ? 'body' : record.at('role').exists ? 'message' : 'event';
  }

  request(request: JsonDocument, repeated: number): Iterable<void> {
    this.dialogue.model = request.get('modelId').string;
    return this.dialogue.request(request.items('messages'), repeated, request.get('system'), (one) =>
      this.message(one),
    );
  }

  message(message: Node): void {
    const isFromModel = message.at('role').value === 'assistant';
    this.dialogue.message(message, isFromModel);
    for (const block of message.at('content').items()) {
      this.readBlock(block, isFromModel);
      const reasoning = block.at('reasoningContent', 'reasoningText');
      if (reasoning.exists && this.dialogue.model?.includes('anthropic')) this.builder.saw.signature(reasoning);
    }
  }

  *response(response: JsonDocument): Iterable<void> {
    const round = this.dialogue.response(response, undefined, false);
    for (const block of response.get('output').at('message', 'content').items()) yield this.readBlock(block, true);
    this.dialogue.stop(response.get('stopReason'));
    this.readMetadata(round, response);
  }

  event(event: Node): void {
    const { builder, dialogue } = this;
    const [key = 'Record'] = Object.keys(event.value ?? {});
    const body = event.at(key);
    if (key.endsWith('Exception')) dialogue.fail(event, body.at('message'), key);
    else if (key === 'metadata' && builder.current) this.readMetadata(builder.current, documentOf(body));
    else if (key === 'messageStart' || BLOCK_EVENT.test(key)) {
      const open = key === 'messageStart' ? null : dialogue.streaming;
      if (open) open.alsoAt(event.ref());
      else this.calls.clear();
      if (!open && (key !== 'contentBlockStop' || !builder.current)) dialogue.response(event, undefined, true);
      this.readBlockEvent(event, key, body);
    } else if (key === 'messageStop' && dialogue.streaming) {
      const round = dialogue.streaming;
      dialogue.stop(body.at('stopReason'));
      const isWhole = /^(?:tool_use|end_turn)$/.test(body.at('stopReason').string ?? '') && !dialogue.hasLoss;
      for (const { call, json, end } of isWhole ? this.calls.values() : []) builder.saw.argumentText(call, json, end);
      round.alsoAt(event.ref());
    } else if (event.exists) builder.unknown(event, key);
  }

  endStream(): void {
    this.dialogue.endStream();
  }

  endHistory(): void {
    this.dialogue.endUserTurn();
  }

  private readBlock(block: Node, isFromModel: boolean): void {
    const { builder, dialogue } = this;
    const [key = 'Empty block'] = Object.keys(block.value ?? {}).filter((name) => block.at(name).exists);
    const body = block.at(key);
    if (key === 'text') return isFromModel ? dialogue.say('text', block, body) : dialogue.user(block, body);
    if (key === 'citationsContent')
      for (const part of body.at('content').items()) dialogue.say('text', block, part.at('text'));
    else if (key === 'toolUse') this.readCall(block, body);
    else if (key === 'toolResult') {
      const status = body.at('status').value === 'error' ? 'error' : 'ok';
      dialogue.result(block, body.at('toolUseId'), body.at('name'), { status, output: body.at('content') });
    } else if (key !== 'reasoningContent')
      builder[ATTACHMENT.test(key) || key === 'citation' ? 'note' : 'unknown'](block, key);
    else if (body.at('redactedContent').exists) builder.reasoning(block, null, { sealed: 'redacted' });
    // A stream leaves out the level of `reasoningText`.
    else dialogue.say('reasoning', block, body.at('text').exists ? body.at('text') : body.at('reasoningText', 'text'));
  }

  private readCall(block: Node, use: Node): Call | null {
    return this.dialogue.call(
      block,
      use,
      use.at('toolUseId'),
      use.at('input'),
      use.at('type').value === 'server_tool_use',
    );
  }

  private readBlockEvent(event: Node, key: string, body: Node): void {
    const { builder, dialogue, calls } = this;
    const [index, start, delta] = [body.at('contentBlockIndex').value, body.at('start'), body.at('delta')];
    const [open, piece] = [calls.get(index), delta.at('toolUse', 'input')];
    if (key === 'contentBlockStop') dialogue.endProse();
    else if (start.at('toolUse').exists) {
      const call = this.readCall(event, start.at('toolUse'));
      if (call) calls.set(index, { call, json: '', end: event.ref() });
    } else if (open && piece.string !== undefined) {
      builder.append(open.call, piece);
      calls.set(index, { ...open, json: open.json + piece.string, end: piece.ref() });
    } else if (piece.exists || delta.at('toolResult').exists) builder.missed(event, builder.note(event, 'Fragment'));
    else if (Object.keys(body.first('start', 'delta').value ?? {}).length > 0)
      this.readBlock(body.first('start', 'delta'), true);
  }

  private readMetadata(round: Round, metadata: JsonDocument): void {
    const usage = metadata.get('usage');
    if (usage.exists) validate(this.builder, usage, usageSchema, 'usage', round);
    this.builder.setUsage(round, tokenCountsAt(usage, TOKEN_KEYS));
    this.builder.clock.time(round, {
      durationMs: metadata.get('metrics').at('latencyMs').number ?? null,
      basis: 'measured',
    });
  }
}

/** Amazon Bedrock's Converse API, with its stream saved as JSON. */
export const bedrockDialect: Dialect = {
  traits: { cacheAccounting: 'separate' },
  api: 'bedrock',
  historyKey: 'messages',
  recognise,
  holdsRequest: (body) => body.count('messages') !== null,
  holdsResponse: (body) => body.keys.includes('output'),
  isFromModel: (message) => message.at('role').value === 'assistant',
  open: (builder) => new Converse(builder),
};
