import * as z from 'zod';
import { oneLine } from '../../display/text';
import { AS_JSON } from '../../model/body';
import type { Builder } from '../../model/builder';
import { epochMs } from '../../model/clock';
import type { Round } from '../../model/events';
import type { Node } from '../../source/node';
import { type CallEnd, endCall } from '../shared/call-ends';
import { validateOrShow } from '../shared/validate';
import { durationOf, failureOf, isInvocation, readInvocation } from './invocations';
import { readThinking } from './parts';
import { nodeOf, type Stored } from './stored';
import { AS } from './text';

const callSchema = z.object({ name: z.string() });

/** Whether the rounds tell more than the response's parts: those of a failed request are empty. */
export function tellsAnything(rounds: readonly Stored[]): boolean {
  return rounds.some((round) => round.at('response').string || round.at('toolCalls').items().length > 0);
}

/** A result has no flag, but the failures that VS Code itself words can be told. */
function endIn(text: string): CallEnd {
  if (/^The user (?:chose to skip|cancelled) the tool call/.test(text)) return { status: 'denied' };
  return { status: /^ERROR(?: while calling tool|: Your input to the tool was invalid)/.test(text) ? 'error' : 'ok' };
}

/** Newer versions give a call's two copies the same id, apart from this suffix. */
function bareId(id: string | undefined): string | undefined {
  return id?.replace(/__vscode-\d+$/, '');
}

/** A request's rounds as the model saw them, with what only the shown parts know: outcomes, sub-agents, thinking. */
export class RoundsReader {
  private readonly invocations = new Map<string | undefined, Node>();
  private readonly nested = new Map<string | undefined, Node[]>();
  /** Each with the number of calls that were shown before it. Latest first. */
  private readonly thoughts: { part: Node; callsBefore: number }[] = [];
  private callsRead = 0;

  constructor(
    private readonly builder: Builder,
    private readonly results: Stored,
    parts: readonly Node[],
  ) {
    let callsBefore = 0;
    for (const part of parts) {
      if (part.at('kind').string === 'thinking') this.thoughts.push({ part, callsBefore });
      if (!isInvocation(part)) continue;
      const [id, parent] = [bareId(part.at('toolCallId').string), bareId(part.at('subAgentInvocationId').string)];
      if (id) this.invocations.set(id, part);
      if (!parent) callsBefore++;
      else if (!this.nested.get(parent)?.push(part)) this.nested.set(parent, [part]);
    }
    this.thoughts.reverse();
  }

  /** `onRead` is told the id of each round that has been read. */
  read(rounds: readonly Stored[], model: string | undefined, onRead: (id: string | undefined) => void): Round[] {
    const { builder } = this;
    const thinkingOf = (round: Stored): Node => nodeOf(round.at('thinking', 'text')).via(AS.joined);
    if (rounds.some((round) => thinkingOf(round).string)) this.thoughts.length = 0;
    return rounds.map((stored, index) => {
      builder.clock.now = epochMs(stored.at('timestamp').number);
      const round = builder.round(stored.ref(), { model });
      builder.clock.markWork(round.at);
      const [thinking, text] = [thinkingOf(stored), nodeOf(stored.at('response'))];
      const calls = stored.at('toolCalls').items();
      if (thinking.string) builder.reasoning(thinking, thinking);
      else if (stored.at('thinking', 'encrypted').string) builder.reasoning(thinking, null, { sealed: 'encrypted' });
      this.callsRead += calls.length;
      this.readThoughts(index === rounds.length - 1 ? Infinity : this.callsRead);
      if (text.string?.trim()) builder.text(text, text);
      for (const call of calls) this.readCall(nodeOf(call));
      onRead(stored.at('id').string);
      return round;
    });
  }

  private readThoughts(callLimit: number): void {
    for (let next; (next = this.thoughts.at(-1)) && next.callsBefore < callLimit; this.thoughts.pop()) {
      readThinking(this.builder, next.part);
    }
  }

  private readCall(node: Node): void {
    const { builder } = this;
    const name = validateOrShow(builder, node, callSchema, 'tool call')?.name;
    if (name === undefined) return;
    const id = node.at('id');
    const input = node.at('arguments');
    // This tool's edit is a sketch for another model to apply, so it has no diff to name its file.
    const path = name === 'insert_edit_into_file' && input.via(AS_JSON).at('filePath').string;
    const extra = path ? { headline: oneLine(path, 200) } : undefined;
    const call = builder.call(node, { id, name, input, expectsResult: false, extra });
    call.at = null;
    const shown = this.invocations.get(bareId(id.string));
    const result = nodeOf(this.results.at(id.string ?? ''));
    const output = result.at('content').via(AS.resultBlocks);
    const end = (shown && failureOf(shown)) ?? (result.exists ? endIn(output.at(0, 'text').string ?? '') : null);
    if (shown) call.alsoAt(shown.ref());
    if (end)
      endCall(builder, call, result.exists ? result : (shown ?? node), {
        ...end,
        output,
        durationMs: durationOf(shown),
      });
    builder.host = call;
    for (const part of this.nested.get(bareId(id.string)) ?? []) readInvocation(builder, part, true);
    this.nested.delete(bareId(id.string));
    builder.host = null;
  }
}
