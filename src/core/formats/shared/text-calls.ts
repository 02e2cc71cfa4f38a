// Calls that a model writes as XML inside its answer, for harnesses that don't use the provider's tool calls.
import type { Builder } from '../../model/builder';
import type { Call } from '../../model/events';
import { decoders, withArgs } from '../../source/decoders';
import { asString, type Node } from '../../source/node';

export const AS_TEXT = decoders('text', {
  between: (text: unknown, start: number, end: number) => asString(text).slice(start, end).trim(),
  xmlArguments: (text: unknown, start: number, end: number) => argumentsIn(asString(text).slice(start, end)),
});

/** Their values are free text, which may hold their own closing tag. */
const FREE_TEXT = ['content', 'diff', 'result'];

/** One `<name>value</name>` for each argument. Roo Code puts them in `<args>`, with a `<file>` for each file. */
function argumentsIn(xml: string, depth = 0): Record<string, unknown> {
  const entries: [string, unknown][] = [];
  const files: Record<string, unknown>[] = [];
  const opening = /<(\w{1,64})>/g;
  for (let match; (match = opening.exec(xml));) {
    const [, key = ''] = match;
    const closing = `</${key}>`;
    const end = FREE_TEXT.includes(key) ? xml.lastIndexOf(closing) : xml.indexOf(closing, opening.lastIndex);
    const value = xml.slice(opening.lastIndex, end < opening.lastIndex ? undefined : end);
    opening.lastIndex += value.length + closing.length;
    const isGroup = depth < 2 && /^\s*</.test(value);
    if (isGroup && key === 'args') entries.push(...Object.entries(argumentsIn(value, depth + 1)));
    else if (isGroup && key === 'file') files.push(argumentsIn(value, depth + 1));
    else entries.push([key, FREE_TEXT.includes(key) ? value.replace(/^\n/, '') : value.trim()]);
  }
  return { ...Object.fromEntries(entries), ...(files.length > 1 ? { files } : files[0]) };
}

/** Matches the opening tag of a call of one of these tools, or of thinking. Make it once. */
export function xmlCallPattern(tools: readonly string[]): RegExp {
  return new RegExp(`<(${tools.join('|')})>(?=\\s*(?:<|$))|<(thinking)>`, 'g');
}

/**
 * Shows an answer as its prose, its thinking and its calls, and returns the calls. They have no ids, so the reader
 * gives them their results. One that breaks off is shown but not counted.
 */
export function readXmlAnswer(builder: Builder, answer: Node, pattern: RegExp): Call[] {
  const text = answer.string ?? '';
  const calls: Call[] = [];
  let shown = 0;
  function showProse(end: number): void {
    if (!text.slice(shown, end).trim()) return;
    builder.text(answer, end - shown === text.length ? answer : answer.via(withArgs(AS_TEXT.between, shown, end)));
  }
  for (const { 0: tag, 1: tool, 2: thinking, index } of text.matchAll(pattern)) {
    if (index < shown) continue;
    showProse(index);
    const closing = `</${tool ?? thinking}>`;
    const closedAt = text.indexOf(closing, index);
    const [start, end] = [index + tag.length, closedAt < 0 ? text.length : closedAt];
    shown = end + closing.length;
    if (tool === undefined) {
      builder.reasoning(answer, answer.via(withArgs(AS_TEXT.between, start, end)));
      continue;
    }
    const input = answer.via(withArgs(AS_TEXT.xmlArguments, start, end));
    const extra = closedAt < 0 ? { uncounted: true, badge: 'incomplete' } : undefined;
    calls.push(builder.call(answer, { id: null, name: tool, input, extra }));
  }
  showProse(text.length);
  return calls;
}
