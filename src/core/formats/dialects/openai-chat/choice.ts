import * as z from 'zod';
import { oneLine } from '../../../display/text';
import { withItem } from '../../../lists';
import type { Builder } from '../../../model/builder';
import { amend, type Entry, type TraceEvent } from '../../../model/events';
import { looksLikeConversation } from '../../../model/likeness';
import { decoders } from '../../../source/decoders';
import { isObject, type Node, valueAt } from '../../../source/node';
import { validate } from '../../shared/validate';
import { Answer, readWholeAnswer } from './answer';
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
  events: TraceEvent[] = [];
  private badge: string | undefined;
  private readonly reasoning: Reasoning;
  /** Only a stream has one. */
  private readonly answer: Answer | undefined;
  // Most messages need few of these, so each is made when it is first used.
  private calls: ToolCalls | undefined;
  private refusal: Entry | undefined;
  private notes: Map<unknown, Entry> | undefined;

  constructor(
    private readonly builder: Builder,
    private readonly source: 'stream' | 'response' | 'history',
  ) {
    this.reasoning = new Reasoning(builder);
    this.answer = source === 'stream' ? new Answer(builder) : undefined;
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
    const fields = isObject(delta.value) ? delta.value : {};
    const hasReasoning = this.reasoning.read(delta);
    if (hasReasoning) this.answer?.expectNoThought();
    const added = [
      hasReasoning,
      this.readContent(delta.at('content'), hasReasoning),
      fields.refusal && this.readRefusal(delta.at('refusal')),
      fields.audio && !fields.content && this.readContent(delta.at('audio', 'transcript'), hasReasoning),
      (Boolean(fields.tool_calls) || Boolean(fields.function_call)) && this.readCalls(delta),
    ];
    if (fields.executed_tools) for (const tool of delta.at('executed_tools').items()) this.readExecutedTool(tool);
    for (const key in fields) {
      const value = fields[key];
      const saysMore = typeof value === 'string' ? THOUGHT_FIELD.test(key) : !READ_FIELDS.has(key) && hasMembers(value);
      if (saysMore) this.readOtherField(key, delta.at(key));
    }
    this.adopt(firstEvent);
    return added.includes(true);
  }

  /** Arguments can be judged only after a normal stop, with no frame lost. */
  end(isIntact: boolean): void {
    const firstEvent = this.builder.trace.events.length;
    this.answer?.flush();
    this.adopt(firstEvent);
    if (isIntact) this.calls?.check(this.source === 'stream');
  }

  /** Takes the model's words and calls among the events from `first` on as this choice's. */
  private adopt(first: number): void {
    for (const event of this.builder.trace.events.slice(first)) {
      const { kind } = event;
      if (kind !== 'text' && kind !== 'reasoning' && kind !== 'call' && event !== this.refusal) continue;
      this.events = withItem(this.events, event);
      if (this.badge) amend(event, { badge: this.badge });
    }
  }

  private readCalls(delta: Node): boolean {
    const calls = (this.calls ??= new ToolCalls(this.builder, this.source === 'history'));
    const [listed, legacy] = [delta.at('tool_calls').items(), delta.at('function_call')];
    // Some gateways mirror a call in the legacy field.
    if (listed.length === 0 && hasMembers(legacy.value)) listed.push(legacy);
    if (this.source === 'stream') return listed.map((call) => calls.readFragment(call)).includes(true);
    for (const call of listed) calls.readWhole(call);
    return false;
  }

  private readOtherField(key: string, field: Node): void {
    const known = this.notes?.get(key);
    if (known) return known.alsoAt(field.ref());
    const note = this.builder.note(field, oneLine(key, 60));
    (this.notes ??= new Map()).set(key, note);
    if (!RESTATING_FIELDS.has(key) && looksLikeConversation({ [key]: field.value }))
      this.builder.missed(note.ref, note);
  }

  private readContent(content: Node, hasReasoning: boolean): boolean {
    this.readText(content, content, hasReasoning);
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
        this.readText(text, part, false);
        hasText ||= text.string !== '';
      }
    }
    return hasText;
  }

  /** The texts of a stream are fragments, and those of a whole message are paragraphs. */
  private readText(text: Node, origin: Node, hasReasoning: boolean): void {
    if (this.answer) this.answer.add(text, origin);
    else readWholeAnswer(this.builder, text, origin, hasReasoning);
  }

  private readRefusal(piece: Node): boolean {
    if (!piece.string) return false;
    this.builder.append((this.refusal ??= this.builder.marker(piece, 'refusal', 'Refusal')), piece);
    return true;
  }

  /** Groq runs these itself, and sends each twice: before and with its output. The client is never asked, so they are steps and not calls. */
  private readExecutedTool(tool: Node): void {
    const notes = (this.notes ??= new Map<unknown, Entry>());
    const key = tool.at('index').number ?? Symbol();
    const label = `Provider ran ${oneLine(tool.at('name').string ?? tool.at('type').string ?? 'a tool', 60)}`;
    const step = notes.get(key) ?? this.builder.step(tool, label, tool.at('arguments'), { hosted: true });
    if (notes.has(key)) step.alsoAt(tool.ref());
    notes.set(key, step);
    if (tool.at('output').string) this.builder.replace(step, tool.via(AS.executedTool));
  }
}
