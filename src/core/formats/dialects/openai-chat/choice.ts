import * as z from 'zod';
import { oneLine } from '../../../display/text';
import type { Builder } from '../../../model/builder';
import { amend, type Entry, type TraceEvent } from '../../../model/events';
import { looksLikeConversation } from '../../../model/likeness';
import { decoders } from '../../../source/decoders';
import { isObject, type Node, valueAt } from '../../../source/node';
import { validate } from '../../shared/validate';
import { Answer } from './answer';
import { Reasoning } from './reasoning';
import { ToolCalls } from './tool-calls';

export const contentSchema = z
  .custom((value) => typeof value === 'string' || typeof value === 'object', 'a string or a list of parts')
  .optional();

const deltaSchema = z.object({ content: contentSchema, tool_calls: z.custom(Array.isArray, 'a list').nullish() });

const READ_FIELDS = new Set(['content', 'tool_calls', 'function_call', 'reasoning_details', 'executed_tools']);

/** What these hold is read from another field, or elsewhere. */
const RESTATING_FIELDS = new Set([
  'usage',
  'audio',
  'thinking_blocks',
  'provider_specific_fields',
  'extra',
  'raw_data',
]);
const THOUGHT_FIELD = /^(?:thinking|thoughts?)$/;

const AS = decoders('openai-chat.choice', {
  executedTool: (tool: unknown) =>
    [valueAt(tool, 'arguments'), valueAt(tool, 'output')].filter((text) => typeof text === 'string').join('\n\n'),
});

function hasMembers(value: unknown): boolean {
  return typeof value === 'object' && value !== null && Object.keys(value).length > 0;
}

/** One answer of the model, from its deltas or from a whole message. */
export class Choice {
  readonly events: TraceEvent[] = [];
  private badge: string | undefined;
  private readonly reasoning: Reasoning;
  private readonly calls: ToolCalls;
  private answer: Answer;
  private refusal: Entry | undefined;
  private readonly notes = new Map<unknown, Entry>();

  constructor(
    private readonly builder: Builder,
    private readonly source: 'stream' | 'response' | 'history',
  ) {
    this.reasoning = new Reasoning(builder);
    this.answer = new Answer(builder);
    this.calls = new ToolCalls(builder, source === 'history');
  }

  /** Tells this choice's rows, past and future, from those of the others. */
  label(badge: string): void {
    this.badge = badge;
    for (const event of this.events) amend(event, { badge });
  }

  /** True if the delta added text or arguments. */
  read(delta: Node): boolean {
    const { builder } = this;
    validate(builder, delta, deltaSchema, this.source === 'stream' ? 'delta' : 'message');
    const firstEvent = builder.trace.events.length;
    const hasReasoning = this.reasoning.read(delta);
    if (hasReasoning) this.answer.expectNoThought();
    const added = [hasReasoning, this.readContent(delta.at('content'))];
    added.push(this.readRefusal(delta.at('refusal')));
    if (!delta.at('content').value) added.push(this.readContent(delta.at('audio', 'transcript')));

    const legacy = delta.at('function_call');
    const calls = delta.at('tool_calls').items();
    // Some gateways mirror a call in the legacy field.
    if (calls.length === 0 && hasMembers(legacy.value)) calls.push(legacy);
    for (const call of calls) {
      if (this.source === 'stream') added.push(this.calls.readFragment(call));
      else this.calls.readWhole(call);
    }

    for (const tool of delta.at('executed_tools').items()) this.readExecutedTool(tool);
    for (const [key, value] of Object.entries(isObject(delta.value) ? delta.value : {})) {
      if (READ_FIELDS.has(key) || !(hasMembers(value) || (typeof value === 'string' && THOUGHT_FIELD.test(key))))
        continue;
      const known = this.notes.get(key);
      if (known) known.alsoAt(delta.at(key).ref());
      else {
        const note = builder.note(delta.at(key), oneLine(key, 60));
        this.notes.set(key, note);
        if (!RESTATING_FIELDS.has(key) && looksLikeConversation({ [key]: value })) builder.missed(note.ref, note);
      }
    }
    this.adopt(firstEvent);
    return added.includes(true);
  }

  /** Arguments can be judged only after a normal stop, with no frame lost. */
  end(isIntact: boolean): void {
    const firstEvent = this.builder.trace.events.length;
    this.answer.flush();
    this.adopt(firstEvent);
    if (isIntact) this.calls.check(this.source === 'stream');
  }

  /** Takes the model's words and calls among the events from `first` on as this choice's. */
  private adopt(first: number): void {
    for (const event of this.builder.trace.events.slice(first)) {
      if (!/^(?:text|reasoning|call)$/.test(event.kind) && event !== this.refusal) continue;
      this.events.push(event);
      if (this.badge) amend(event, { badge: this.badge });
    }
  }

  private readContent(content: Node): boolean {
    this.answer.add(content, content);
    let hasText = Boolean(content.string);
    for (const part of isObject(content.value) ? [content] : content.items()) {
      const type = part.at('type').string ?? 'part without a type';
      const text = part.string === undefined ? part.at('text') : part;
      if (type === 'thinking') continue;
      if (type === 'refusal') this.readRefusal(part.at('refusal'));
      else if (type === 'image_url') this.builder.text(part, part);
      else if (type === 'reasoning' && text.string !== undefined) this.builder.reasoning(part, text);
      else if (text.string === undefined || (part.at('type').exists && !type.endsWith('text')))
        this.builder.unknown(part, oneLine(type, 60));
      else {
        // The parts of a whole message are paragraphs, and those of a stream are fragments.
        if (this.source !== 'stream') this.startParagraph();
        this.answer.add(text, part);
        hasText ||= text.string !== '';
      }
    }
    return hasText;
  }

  private startParagraph(): void {
    this.answer.flush();
    this.answer = new Answer(this.builder);
  }

  private readRefusal(piece: Node): boolean {
    if (!piece.string) return false;
    this.builder.append((this.refusal ??= this.builder.marker(piece, 'refusal', 'Refusal')), piece);
    return true;
  }

  /** Groq runs these itself, and sends each twice: before and with its output. The client is never asked, so they are steps and not calls. */
  private readExecutedTool(tool: Node): void {
    const key = tool.at('index').number ?? Symbol();
    const label = `Provider ran ${oneLine(tool.at('name').string ?? tool.at('type').string ?? 'a tool', 60)}`;
    const step = this.notes.get(key) ?? this.builder.step(tool, label, tool.at('arguments'), { hosted: true });
    if (this.notes.has(key)) step.alsoAt(tool.ref());
    this.notes.set(key, step);
    if (tool.at('output').string) this.builder.replace(step, tool.via(AS.executedTool));
  }
}
