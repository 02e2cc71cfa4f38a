// Qwen Code's sessions: an envelope like Claude Code's around Gemini's parts.
import { join } from 'node:path';
import * as z from 'zod';
import { oneLine } from '../display/text';
import { sentenceCase } from '../display/words';
import type { Builder } from '../model/builder';
import { epochMs } from '../model/clock';
import type { Entry, Round } from '../model/events';
import { addKnown } from '../model/usage';
import { isObject, type Node, valueAt } from '../source/node';
import { homeFolder } from './discovery';
import type { Format, RecordReader } from './format';
import { callEndOf } from './gemini/outcomes';
import { AS, openingText } from './gemini/parts';
import { endCall } from './shared/call-ends';
import { endInFailure } from './shared/failure';
import { describeSession } from './shared/session-facts';
import { amountOf, validateOrShow } from './shared/validate';

const SESSION_FIELDS = { sessionId: 'Session', cwd: 'Folder', gitBranch: 'Branch', version: 'Qwen Code' };
const callSchema = z.object({ id: z.string().nullish(), name: z.string() });

class SessionReader implements RecordReader {
  /** By the id of the record before it, which a rewind names. */
  private readonly prompts = new Map<unknown, Entry>();
  /** The duration of the request whose response comes next. */
  private requestMs: number | null = null;

  constructor(private readonly builder: Builder) {}

  record(record: Node): void {
    const { builder } = this;
    const [type, parts] = [record.at('type').string, record.at('message', 'parts')];
    builder.clock.now = epochMs(record.at('timestamp').value);
    if (builder.trace.sections.length === 0) describeSession(builder.trace, record, SESSION_FIELDS);
    if (type === 'user') this.readPrompt(record, parts.via(AS.spokenParts));
    else if (type === 'assistant') this.readAnswer(record, parts.items());
    else if (type === 'tool_result')
      for (const part of parts.items()) this.readResult(part, record.at('toolCallResult'));
    else if (type === 'system')
      this.readSystem(record, record.at('subtype').string ?? type, record.at('systemPayload'));
    else builder.unknown(record, oneLine(type ?? 'Record without a type', 60));
  }

  private readPrompt(record: Node, content: Node): void {
    const { builder } = this;
    const subtype = record.at('subtype').string;
    const isTyped =
      (record.at('provenance').value ?? 'real_user') === 'real_user' &&
      (subtype ?? 'mid_turn_user_message') === 'mid_turn_user_message';
    const entry = isTyped
      ? builder.user(record, content)
      : builder.marker(record, 'notification', 'Injected message', content);
    this.prompts.set(record.at('parentUuid').value, entry);
    // A cancelled turn records no results.
    if (isTyped && !subtype) builder.turn.callsDropped();
    builder.turn.working();
  }

  private readAnswer(record: Node, parts: Node[]): void {
    const { builder, requestMs } = this;
    const { now } = builder.clock;
    const round = builder.round(record, { model: record.at('model').string });
    builder.turn.movedOn(round);
    if (requestMs && now !== null)
      builder.clock.time(round, { at: now - requestMs, durationMs: requestMs, basis: 'measured' });
    this.requestMs = null;
    for (const part of parts) {
      const [text, call] = [part.at('text'), part.at('functionCall')];
      if (call.exists) {
        const name = validateOrShow(builder, call, callSchema, 'tool call')?.name;
        if (name !== undefined) builder.call(part, { id: call.at('id'), name, input: call.at('args') });
      } else if (!text.exists) builder.unknown(part, 'Unknown part');
      else if (part.at('thought').value === true) builder.reasoning(part, text);
      else if (text.string?.trim()) builder.text(part, text);
    }
    this.readUsage(round, record.at('usageMetadata'));
    builder.saw.failures.add(null);
    builder.turn.responded(round.calls.length === 0);
  }

  /** Only Gemini's API counts thoughts apart. For the others, Qwen Code copies an output count that includes them. */
  private readUsage(round: Round, usage: Node): void {
    const [inputTokens = null, answer = null, thoughts = null, cacheReadTokens] = [
      'prompt',
      'candidates',
      'thoughts',
      'cachedContent',
    ].map((key) => amountOf(usage.at(`${key}TokenCount`)));
    const hasMore = (usage.at('totalTokenCount').number ?? 0) > (inputTokens ?? 0) + (answer ?? 0);
    const isApart = hasMore && Boolean(round.model?.includes('gemini'));
    this.builder.setUsage(round, {
      inputTokens,
      outputTokens: isApart ? addKnown(answer, thoughts) : answer,
      cacheReadTokens,
    });
    if (hasMore && !isApart) this.builder.trace.usageIsLowerBound = round.outputIsLowerBound = true;
  }

  private readResult(part: Node, outcome: Node): void {
    const { builder } = this;
    const response = part.at('functionResponse');
    if (!response.exists) {
      builder.note(part, 'Attachment of a result', part);
      return;
    }
    const output = part.via(AS.resultParts);
    const status = outcome.at('status').value ?? (response.at('response', 'error').exists ? 'error' : 'success');
    const end = callEndOf(response.at('name').string ?? '', status, openingText(output.value));
    const unnamed = response.at('id').exists ? undefined : builder.current?.calls.find(({ resultRef }) => !resultRef);
    const call = endCall(builder, unnamed ?? response.at('id'), part, { status: 'unknown', ...end, output });
    if (call && outcome.at('resultDisplay', 'type').value === 'task_execution') builder.lacksLogOf(call);
  }

  private readSystem(record: Node, subtype: string, payload: Node): void {
    const { builder } = this;
    const event = payload.at('uiEvent');
    const rewound = subtype === 'rewind' && this.prompts.get(record.at('parentUuid').value);
    if (rewound) builder.rewind(rewound);
    if (event.at('output_token_count').exists) this.requestMs = amountOf(event.at('duration_ms'));
    if (subtype === 'custom_title') builder.trace.title = oneLine(payload.at('customTitle').string ?? '') || null;

    if (subtype === 'rewind') builder.marker(record, 'rewind', 'Rewound to an earlier message');
    else if (subtype === 'chat_compression')
      builder.marker(record, 'compaction', 'Context compacted', payload.at('compressedHistory', 0, 'parts'));
    else if (payload.at('phase').value === 'invocation')
      builder.marker(record, 'command', oneLine(payload.at('rawCommand').string ?? 'Command', 80));
    else if (event.at('error_message').exists)
      endInFailure(builder, 'request', record, 'API error', event.at('error_message'));
    else builder.note(record, sentenceCase(subtype));
  }
}

function isSessionRecord(record: unknown): boolean {
  if (!isObject(record) || !('uuid' in record && 'parentUuid' in record && 'sessionId' in record)) return false;
  return Array.isArray(valueAt(record.message, 'parts')) || (record.type === 'system' && 'systemPayload' in record);
}

export const qwenCode: Format = {
  id: 'qwen-code',
  label: 'Qwen Code session',
  traits: { cacheAccounting: 'included', epochClock: true },
  recognise: ({ records }) => records.some(isSessionRecord),
  readRecords: ({ builder }) => new SessionReader(builder),
  discovery: {
    folders: (machine) => [
      {
        root: join(homeFolder(machine, 'QWEN_HOME', '.qwen'), 'projects'),
        logs: /^[^/]+\/chats\/[^/]+\.jsonl$/,
        depth: 2,
        isByProject: true,
      },
    ],
  },
};
