import * as z from 'zod';
import { oneLine } from '../../display/text';
import type { Builder } from '../../model/builder';
import { epochMs } from '../../model/clock';
import type { Entry } from '../../model/events';
import type { Node, Ref } from '../../source/node';
import { markModelChange } from '../shared/model-change';
import { validateOrShow } from '../shared/validate';
import { readEnding } from './endings';
import { AS, isSpoken, readPart } from './parts';
import { readUsage } from './usage';
import { readTypedMessage } from './version-2';

const messageSchema = z.object({ info: z.object({ role: z.string() }), parts: z.array(z.unknown()) });

export class Messages {
  private readonly seen = new Map<string, Ref>();
  /** A compaction whose summary has not come yet. */
  private compaction: Entry | null = null;

  constructor(
    private readonly builder: Builder,
    private readonly countsReasoningApart: boolean,
  ) {}

  read(message: Node): void {
    const { builder } = this;
    const type = message.at('type').string;
    if (type !== undefined) {
      builder.clock.now = epochMs(message.at('time', 'created').value);
      this.checkId(message.at('id'));
      readTypedMessage(builder, message, type);
      return;
    }
    const role = validateOrShow(builder, message, messageSchema, 'message')?.info.role;
    if (role === undefined) return;
    const info = message.at('info');
    builder.clock.now = epochMs(info.at('time', 'created').value);
    this.checkId(info.at('id'));
    if (role === 'user') this.readUser(message);
    else if (role === 'assistant') this.readAssistant(message, info);
    else builder.unknown(message, oneLine(role, 60));
  }

  private checkId(id: Node): void {
    if (id.string === undefined) return;
    this.builder.saw.id(id, id.string, 'message', this.seen.get(id.string));
    if (!this.seen.has(id.string)) this.seen.set(id.string, id.ref());
  }

  private readUser(message: Node): void {
    const { builder } = this;
    const parts = message.at('parts');
    const typed = parts.via(AS.spokenParts);
    const prompt = typed.at(0).exists ? builder.user(message, typed) : null;
    if (prompt) builder.turn.movedOn(prompt);
    else if (!parts.at(0).exists) builder.note(message, 'Empty message');
    for (const part of parts.items()) {
      if (part.at('type').value === 'compaction') {
        const label = `Context compacted${part.at('auto').value === true ? ' automatically' : ''}`;
        builder.turn.compacted((this.compaction = builder.marker(part, 'compaction', label)));
        builder.saw.compaction(part.at('type'), this.compaction, part.at('auto').value === true);
      } else if (!isSpoken(part.value)) readPart(builder, part, prompt);
    }
    builder.turn.working();
  }

  private readAssistant(message: Node, info: Node): void {
    const { builder } = this;
    const model = info.at('modelID');
    const before = builder.current?.model;
    const isSummary = info.at('summary').value === true;
    if (!isSummary) markModelChange(builder, model, before, model.string);
    const round = builder.round(message, { model: model.string });
    builder.turn.movedOn(round);
    const compaction = isSummary ? this.compaction : null;
    const parts = message.at('parts').items();
    for (const part of parts) {
      if (isSummary && part.at('type').value === 'text') this.readSummary(part);
      else readPart(builder, part, round);
    }
    this.compaction = null;
    readUsage(builder, round, info, parts, this.countsReasoningApart);

    // A message is completed only when its tools are, so the model's own time ends where the first one starts.
    const completedAt = epochMs(info.at('time', 'completed').value);
    const end = round.calls[0]?.at ?? completedAt;
    if (round.at !== null && end !== null) builder.clock.time(round, { durationMs: end - round.at, basis: 'elapsed' });
    if (compaction) builder.clock.time(compaction, { at: round.at, durationMs: round.durationMs, basis: 'elapsed' });
    builder.clock.markWork((builder.clock.now = completedAt));
    readEnding(builder, round, info.at('finish'), info.at('error'), completedAt !== null);
  }

  private readSummary(part: Node): void {
    const marker = this.compaction ?? this.builder.marker(part, 'compaction', 'Context compacted');
    this.builder.replace(marker, part.at('text'));
    marker.alsoAt(part.ref());
    this.compaction = null;
  }
}
