import * as z from 'zod';
import { quote } from '../../../display/text';
import type { Builder } from '../../../model/builder';
import type { Call, TraceEvent } from '../../../model/events';
import type { ResultInput } from '../../../model/inputs';
import { Node } from '../../../source/node';
import { readOpenAiUsage, readPrompt } from '../openai-common';
import { validate, validateOrShow } from '../../shared/validate';
import { Choice, contentSchema } from './choice';

const PROMPT_ROLE = /^(?:user|system|developer)$/;
const messageSchema = z.object({ role: z.string() });
const promptSchema = z.object({ content: contentSchema });
const resultSchema = z.object({ tool_call_id: z.string().min(1) });

/** The messages of one conversation, as they would be sent to the provider. */
export class ChatHistory {
  /** The calls of the latest assistant message that may lack a result, the last first. */
  private waiting: Call[] = [];

  constructor(
    private readonly builder: Builder,
    private readonly model: string | undefined,
    /** Its provider is unknown, so no provider's demands apply. */
    private readonly isPlain: boolean,
  ) {
    builder.pairBy({ strict: !isPlain, allowsOrphans: isPlain });
    if (model) builder.trace.models.add(model);
  }

  read(message: Node): void {
    const { builder } = this;
    if (message.value === undefined) return;
    const role = validateOrShow(builder, message, messageSchema, 'message')?.role;
    // The unreadable message may have been a result.
    if (role === undefined) return builder.turn.resultsNotRecorded();
    builder.turn.stated('unknown');
    if (role === 'assistant') this.readAnswer(message);
    else if (role === 'tool' || role === 'function') this.readResult(message);
    else {
      const prompt = readPrompt(builder, message, 'info');
      validate(builder, message, promptSchema, 'message', prompt);
      // Other APIs put results among the parts of a prompt, or have roles of their own.
      if (!PROMPT_ROLE.test(role)) builder.passOver(message, prompt);
      for (const part of message.at('content').items()) if (!part.at('text').exists) builder.passOver(part, prompt);
      this.moveOn(prompt);
    }
  }

  private moveOn(event: TraceEvent): void {
    if (this.isPlain) this.builder.turn.resultsNotRecorded();
    else this.builder.turn.movedOn(event);
    this.waiting = [];
  }

  private readAnswer(message: Node): void {
    const { builder } = this;
    const round = builder.round(message, { model: message.at('model').string ?? this.model });
    this.moveOn(round);
    const choice = new Choice(builder, 'history');
    choice.read(message);
    choice.end(!this.isPlain);
    readOpenAiUsage(builder, round, message.at('usage'));
    this.waiting = round.calls.toReversed();
    if (round.calls.length === 0) builder.turn.ended('completed');
  }

  private readResult(message: Node): void {
    const { builder, waiting } = this;
    const id = message.at('tool_call_id');
    const failed = message.at('is_error').value === true || message.at('status').value === 'error';
    const result: ResultInput = { status: failed ? 'error' : 'ok', output: message.at('content') };
    while (waiting.at(-1)?.resultRef) waiting.pop();
    const next = waiting.at(-1);

    // The legacy form and some local servers have no ids: their results come in the order of the calls.
    if (id.string && (next?.callId !== null || builder.findCall(id.string))) builder.result(message, id, result);
    else if (next) {
      builder.finish(next, message, result);
      if (next.callId !== null) validate(builder, message, resultSchema, 'tool message', next);
      else if (id.string) {
        const holder = `${quote(next.name)} call, whose result names ${quote(id.string)},`;
        const field = { holder, field: 'id', expected: 'a string', refusedBy: 'the provider', event: next };
        builder.saw.badField(Node.from(next.ref).at('id'), field);
      }
    } else builder.result(message, id.exists ? id : message.at('role'), result);
  }
}
