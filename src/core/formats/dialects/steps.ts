// What the dialects of frameworks share. A framework passes on any provider's words, and runs the tools itself.
import * as z from 'zod';
import { bodyOf, Fragments } from '../../model/body';
import type { Builder } from '../../model/builder';
import type { Call, Entry, Round } from '../../model/events';
import { fingerprintOf } from '../../model/fingerprint';
import type { ResultInput } from '../../model/inputs';
import type { UsageInput } from '../../model/usage';
import { type Node, valueAt } from '../../source/node';
import { endInFailure } from '../shared/failure';
import { stopReasonOf } from '../shared/stop-reason';
import { tokens, validate, validateOrShow } from '../shared/validate';
import type { Conversation, Dialect } from './dialect';
import { readNewMessages } from './new-messages';
import { noteArguments } from './openai-common';

const idSchema = z.string().nullish();
const nameSchema = z.string();

export type Prose = 'text' | 'reasoning';

/** One response of the model, whose texts and calls may come in fragments under keys of the stream's choosing. */
export class Reply {
  readonly calls = new Map<unknown, Call>();
  private readonly texts = { text: new Map<unknown, Entry>(), reasoning: new Map<unknown, Entry>() };

  constructor(
    readonly builder: Builder,
    readonly round: Round,
  ) {}

  has(kind: Prose): boolean {
    return this.texts[kind].size > 0;
  }

  append(kind: Prose, key: unknown, origin: Node, piece: Node): void {
    if (piece.string) this.builder.append(this.entry(kind, key, origin), piece);
  }

  /** A whole text. With the key of an earlier one, it takes that one's place. */
  say(kind: Prose, origin: Node, text: Node, key: unknown = Symbol()): void {
    if (text.string) this.builder.replace(this.entry(kind, key, origin), text);
    else if (kind === 'reasoning' && !this.has(kind)) this.entry(kind, key, origin).extra = { sealed: 'hidden' };
  }

  /** One without a name is still a call, so that its result finds it. */
  call(origin: Node, id: Node, name: Node, input: Node | null, hosted = false, key = id.value): Call {
    const { builder, round } = this;
    const extra = hosted ? { hosted } : undefined;
    const call = builder.call(origin, {
      id,
      name: name.string ?? '(unnamed)',
      input,
      round,
      expectsResult: !hosted,
      extra,
    });
    if (validate(builder, id, idSchema, "call's id", call) === undefined && id.exists) {
      builder.turn.resultsNotRecorded([call]);
      builder.pairBy({ allowsOrphans: true });
    } else validate(builder, name, nameSchema, "tool's name", call);
    this.calls.set(key, call);
    return call;
  }

  /** `token` is the provider's stop reason, if it is passed on. */
  end(token?: Node): void {
    const { builder, round } = this;
    const reason = stopReasonOf(token?.string);
    builder.turn.responseEnded(round, reason, token?.string ? token : undefined);
    if (reason !== 'failed')
      builder.turn.stated(round.calls.every((call) => call.extra?.hosted) ? 'completed' : 'unknown');
  }

  /** For a response that is known to have ended normally. */
  checkFragments(): void {
    for (const call of this.round.calls) if (call.input instanceof Fragments) noteArguments(this.builder, call);
  }

  private entry(kind: Prose, key: unknown, origin: Node): Entry {
    const entry = this.texts[kind].get(key) ?? this.builder[kind](origin, null);
    if (entry.extra?.sealed) entry.extra = null;
    this.texts[kind].set(key, entry);
    return entry;
  }
}

/** The whole arguments, in place of their fragments. */
export function setInput(call: Call, input: Node): void {
  if (input.exists) Object.assign(call, { input: bodyOf(input), fingerprint: fingerprintOf(input.value) });
}

/** One agent's conversation, as a history or a stream tells it. */
export class Steps {
  /** The response that takes what the model says next. */
  reply: Reply | null = null;
  /** The first and the latest round since usage was last stated. */
  private unpaid: [first: Round, last: Round] | null = null;

  constructor(readonly builder: Builder) {
    // A stream that resumes after an approval opens with the results of the one before it.
    builder.pairBy({ allowsOrphans: true });
  }

  /** A history has every call, and must have their results before it goes on. */
  inHistory(): void {
    if (!this.builder.current) this.builder.pairBy({ allowsOrphans: false });
  }

  /** A `history` must answer the open calls first. A `stream` has an event that ends the response; an `excerpt` has none. */
  begin(origin: Node, source: 'history' | 'stream' | 'excerpt', model?: string): Reply {
    const { builder } = this;
    const round = builder.round(origin, { model, streamed: source === 'stream' });
    if (source === 'history') builder.turn.movedOn(round);
    else builder.turn.resultsNotRecorded();
    builder.pairBy({ allowsOrphans: false });
    builder.turn.stated('unknown');
    this.unpaid = [this.unpaid?.[0] ?? round, round];
    return (this.reply = new Reply(builder, round));
  }

  /** Ends the response in hand, if there is one. */
  close(token?: Node): void {
    this.reply?.end(token);
    this.reply = null;
  }

  prompt(origin: Node, content: Node): void {
    this.close();
    this.builder.turn.movedOn(this.builder.user(origin, content));
    this.builder.turn.stated('unknown');
  }

  system(origin: Node, content: Node): void {
    this.builder.marker(origin, 'system', 'System prompt', content);
  }

  result(origin: Node, id: Node, result: ResultInput): Call | null {
    if (validateOrShow(this.builder, id, nameSchema, "result's call id") !== undefined)
      return this.builder.result(origin, id, result);
    this.builder.turn.resultsNotRecorded();
    return null;
  }

  /** A figure of usage. A bad one is reported, and doesn't cost the others. */
  amount(figure: Node): number | null {
    return validate(this.builder, figure, tokens, 'figure of usage') ?? null;
  }

  /** Usage that is stated for a whole turn belongs to a round only if the turn had just one. */
  spend(usages: readonly UsageInput[], model?: string): void {
    const { builder } = this;
    const [first, last] = this.unpaid ?? [];
    const only = first === last && usages.length < 2 ? first : undefined;
    if (only) builder.setModel(only, model);
    else if (model) builder.trace.models.add(model);
    for (const usage of usages) {
      if (only) builder.setUsage(only, usage);
      else builder.addUsage(usage);
    }
    this.unpaid = null;
  }

  fail(origin: Node, reason: Node): void {
    if (this.reply) this.builder.turn.responseEnded(this.reply.round, 'failed');
    this.reply = null;
    endInFailure(this.builder, 'run', origin, 'Error', reason);
  }

  interrupt(origin: Node, reason: Node | null = null): void {
    if (this.reply) this.builder.turn.responseEnded(this.reply.round, 'interrupted');
    this.reply = null;
    this.builder.marker(origin, 'interruption', 'Interrupted', reason);
    this.builder.turn.ended('interrupted');
  }
}

export type Reader = Pick<Conversation, 'kindOf' | 'message' | 'event'>;

interface Framework extends Pick<Dialect, 'isFromModel'> {
  /** Whether a message or an event is spelled as in no other dialect. */
  isOwn: (value: unknown) => boolean;
  open: (builder: Builder) => Reader;
}

/** A framework has no response bodies: only lists of messages, which may stand under `messages`, and events. */
export function frameworkDialect({ isOwn, isFromModel, open }: Framework): Dialect {
  return {
    traits: { cacheAccounting: 'included' },
    historyKey: 'messages',
    recognise(value) {
      const list = valueAt(value, 'messages') ?? value;
      return isOwn(value) || (Array.isArray(list) && list.some(isOwn));
    },
    holdsRequest: (body) => body.count('messages') !== null,
    holdsResponse: () => false,
    isFromModel,
    open(builder) {
      const reader = open(builder);
      return {
        kindOf: (record) => reader.kindOf(record),
        message: (message) => reader.message(message),
        event: (event) => reader.event(event),
        request: (request, repeated) =>
          readNewMessages(request.items('messages'), repeated, (one) => reader.message(one)),
        response: () => [],
      };
    },
  };
}
