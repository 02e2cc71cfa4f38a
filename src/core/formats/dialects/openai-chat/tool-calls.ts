import * as z from 'zod';
import { bodyOf, isJson, readBody } from '../../../model/body';
import type { Builder } from '../../../model/builder';
import type { Call } from '../../../model/events';
import { isObject, type Node } from '../../../source/node';
import { noteArguments, noteCallId } from '../openai-common';
import { validate, validateOrShow } from '../../shared/validate';

const UNNAMED = '(unnamed)';
const namedSchema = z.object({ name: z.string() });
const fragmentSchema = z.object({ index: z.number().nullish(), id: z.string().nullish() });

/** What holds the name and the arguments: in the legacy form and some libraries', the call itself. */
function toolOf(node: Node): { tool: Node; input: Node; isFreeText: boolean } {
  const custom = node.at('custom');
  if (custom.exists) return { tool: custom, input: custom.at('input'), isFreeText: true };
  const tool = node.at('function').exists ? node.at('function') : node;
  return { tool, input: tool.first('args', 'arguments'), isFreeText: false };
}

interface Slot {
  call: Call;
  index: number | undefined;
  isFreeText: boolean;
  endsInBrace: boolean;
  /** The arguments of a whole message, which is checked before its record is let go. */
  whole?: unknown;
}

/** The tool calls of one choice. */
export class ToolCalls {
  private readonly slots: Slot[] = [];
  private readonly byIndex = new Map<number, Slot>();
  private readonly byId = new Map<string, Slot>();
  private readonly ids = new Map<string, Call>();

  constructor(
    private readonly builder: Builder,
    private readonly expectsResults: boolean,
  ) {}

  /** A call of a whole message. One without a name is still a call, so that its result finds it. */
  readWhole(node: Node): void {
    if (!validateOrShow(this.builder, node, fragmentSchema, 'tool call')) return;
    const { tool, input } = toolOf(node);
    const { call } = this.start(node, undefined, input);
    validate(this.builder, tool, namedSchema, 'tool call', call);
  }

  /** True if the fragment added anything. */
  readFragment(node: Node): boolean {
    const fragment = validateOrShow(this.builder, node, fragmentSchema, 'tool call fragment');
    if (!fragment) return false;
    const { tool, input } = toolOf(node);
    const name = tool.at('name').string;
    if (!fragment.id && !name && (!input.exists || input.value === '')) return false;

    const index = fragment.index ?? undefined;
    const slot = this.find(fragment.id ?? '', index, name, input) ?? this.start(node, index);
    const { call } = slot;
    if (name) call.name = this.builder.trace.intern(name);
    if (fragment.id && call.callId === null) {
      call.callId = fragment.id;
      call.idRef = node.at('id').ref();
      this.byId.set(fragment.id, slot);
    }
    if (index !== undefined) this.byIndex.set(index, slot);
    if (input.string) {
      this.builder.append(call, input);
      slot.endsInBrace = input.string.endsWith('}');
    } else if (isObject(input.value)) {
      call.input = bodyOf(input);
      slot.endsInBrace = true;
    }
    return true;
  }

  /** After a normal stop with no frame lost. */
  check(isStreamed: boolean): void {
    for (const { call, isFreeText, whole } of this.slots) {
      if (isStreamed && call.name === UNNAMED) {
        const message = 'These argument fragments belong to no call: the fragment that names the tool never came.';
        this.builder.streamFault('stream-order', call.ref, message, { event: call });
      } else if (!isFreeText) noteArguments(this.builder, call, whole);
    }
  }

  private find(id: string, index: number | undefined, name: string | undefined, input: Node): Slot | undefined {
    const known = id ? this.byId.get(id) : undefined;
    if (known && (index === undefined || known.index === undefined || known.index === index)) return known;
    const slot = index === undefined ? this.slots.at(-1) : this.byIndex.get(index);
    if (!slot || slot.call.callId === id) return slot;
    if (id) return slot.call.callId === null && !name ? slot : undefined;
    return name && this.isOver(slot, input) ? undefined : slot;
  }

  /** Without ids, and with one index for all, a second call shows only in that the first one's arguments are whole. */
  private isOver({ call, endsInBrace }: Slot, next: Node): boolean {
    if (!endsInBrace || !(isObject(next.value) || next.string?.startsWith('{'))) return false;
    const input = readBody(call.input);
    return typeof input !== 'string' || isJson(input);
  }

  private start(node: Node, index: number | undefined, input?: Node): Slot {
    const { builder, expectsResults } = this;
    const { tool, isFreeText } = toolOf(node);
    const name = tool.at('name').string || UNNAMED;
    const call = builder.call(node, { id: node.at('id'), name, input, expectsResult: expectsResults });
    if (!expectsResults) noteCallId(builder, this.ids, call);
    const slot = { call, index, isFreeText, endsInBrace: false, whole: input?.value };
    this.slots.push(slot);
    if (call.callId !== null) this.byId.set(call.callId, slot);
    return slot;
  }
}
