// Changes to an event's text, which keep the count of reasoning in step.
import { type Node, valueAt } from '../source/node';
import { addFragment, bodyOf, type Content, countCodePoints, Fragments, joinsKeyPrefix, refsOf } from './body';
import { isTextBlock, readableOf } from './content';
import type { Call, Entry } from './events';
import type { Facts } from './facts';

function countReasoning(entry: Entry, chars: number): void {
  entry.thread.tally.reasoningChars += chars - entry.chars;
  entry.chars = chars;
}

/** Notes a text that may end in a tool call, so that no other has to be read again. */
export function noteEnding(facts: Facts, entry: Entry, value: unknown): void {
  const text = Array.isArray(value) ? valueAt(value.at(-1), 'text') : value;
  if (typeof text === 'string' && text.trimEnd().endsWith('>')) facts.textsEndingInTag.add(entry);
}

/** Adds a streamed fragment to a text, or to a call's arguments. `ownChars` of it are the reader's, and don't count. */
export function appendText(facts: Facts, event: Entry | Call, piece: Node, ownChars: number): void {
  if (!piece.string) return;
  const body = event.kind === 'call' ? event.input : event.body;
  const fragments = body instanceof Fragments ? body : new Fragments();
  if (event.kind === 'call') event.input = fragments;
  else {
    if (fragments !== body) fragments.refs.push(...refsOf(body));
    event.body = fragments;
  }
  const added = addFragment(fragments, piece);
  if (joinsKeyPrefix(fragments, piece.string)) {
    facts.keyPrefixes.push({ event, fragment: fragments.refs.length - 1 });
  }
  if (event.kind === 'text') noteEnding(facts, event, piece.value);
  if (event.kind === 'reasoning') countReasoning(event, event.chars + added - ownChars);
}

/** Most parts are plain, and looking for images in them costs more than counting. */
function textOf(part: unknown): string {
  return isTextBlock(part) ? part.text : readableOf(part).text;
}

/** Sets the whole text, in place of any fragments. */
export function replaceText(entry: Entry, content: Content): void {
  entry.body = bodyOf(content);
  if (entry.kind !== 'reasoning') return;
  // The blank lines that part a list of blocks on screen are not in the trace.
  const parts: unknown[] = Array.isArray(content.value) ? content.value : [content.value];
  const chars = parts.reduce<number>((sum, part) => sum + countCodePoints(textOf(part)), 0);
  countReasoning(entry, chars);
}
