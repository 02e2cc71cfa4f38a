// Much of what Claude Code files under the user's name was not typed. It tells by how the text opens.
import { inert } from '../../../display/text';
import { readableOf } from '../../../model/content';
import { decoders } from '../../../source/decoders';
import { valueAt } from '../../../source/node';

export type TextKind = 'prompt' | 'command' | 'shell' | 'output' | 'notification' | 'interruption' | 'context';

const KIND_BY_TAG = new Map<string, TextKind>([
  ['command-name', 'command'],
  ['command-message', 'command'],
  ['bash-input', 'shell'],
  ['bash-stdout', 'output'],
  ['bash-stderr', 'output'],
  ['local-command-stdout', 'output'],
  ['local-command-stderr', 'output'],
  ['task-notification', 'notification'],
  ['bash-notification', 'notification'],
  ['agent-notification', 'notification'],
  ['teammate-message', 'notification'],
  ['local-command-caveat', 'context'],
  ['user-prompt-submit-hook', 'context'],
  ['session-start-hook', 'context'],
]);

const OPENING_TAG = /^\s*<([a-z_-]+)[\s>]/;
/** A client may put these in front of what the person typed. */
const PREAMBLE_TAG = /\s*<(ide_[a-z_]+|system-reminder)>/y;

function preambleLength(text: string): number {
  let length = 0;
  for (;;) {
    PREAMBLE_TAG.lastIndex = length;
    const tag = PREAMBLE_TAG.exec(text)?.[1];
    const close = tag ? text.indexOf(`</${tag}>`, length) : -1;
    if (!tag || close < 0) return length;
    length = close + `</${tag}>`.length;
  }
}

export function hasPreamble(text: string): boolean {
  return preambleLength(text) > 0;
}

function preambleOf(value: unknown): string {
  const { text } = readableOf(value);
  return text.slice(0, preambleLength(text));
}

function withoutPreamble(value: unknown): string {
  const { text } = readableOf(value);
  const length = preambleLength(text);
  return length ? text.slice(length).trimStart() : text;
}

export function kindOf(text: string): TextKind {
  const rest = withoutPreamble(text);
  if (rest === '' && text !== '') return 'context';
  if (rest.startsWith('[Request interrupted by user')) return 'interruption';
  return KIND_BY_TAG.get(OPENING_TAG.exec(rest)?.[1] ?? '') ?? 'prompt';
}

export function isPromptBlock(block: unknown): boolean {
  const type = valueAt(block, 'type');
  const text = valueAt(block, 'text');
  return type === 'image' || (type === 'text' && typeof text === 'string' && kindOf(text) === 'prompt');
}

/** What the person typed or pasted, out of a list of blocks. */
function promptBlocks(blocks: unknown): unknown[] {
  const typed: unknown[] = Array.isArray(blocks) ? blocks.filter(isPromptBlock) : [];
  return typed.map((block) =>
    valueAt(block, 'type') === 'text' ? { type: 'text', text: withoutPreamble(block) } : block,
  );
}

/** The text between a tag and its end. */
export function inside(text: string, tag: string): string | undefined {
  const open = text.indexOf(`<${tag}>`);
  if (open < 0) return undefined;
  const close = text.indexOf(`</${tag}>`, open);
  return text.slice(open + `<${tag}>`.length, close < 0 ? undefined : close).trim();
}

function joinTags(value: unknown, tags: string[], separator: string): string {
  const { text } = readableOf(value);
  const parts = tags.map((tag) => inside(text, tag));
  return parts.every((part) => part === undefined) ? text : parts.filter(Boolean).join(separator);
}

/** The command as it was typed: "/review 12". */
function commandLine(value: unknown): string {
  return joinTags(value, ['command-name', 'command-args', 'bash-input'], ' ');
}

function commandOutput(value: unknown): string {
  return inert(joinTags(value, ['local-command-stdout', 'local-command-stderr', 'bash-stdout', 'bash-stderr'], '\n'));
}

function notificationText(value: unknown): string {
  return joinTags(value, ['summary', 'result', 'event'], '\n\n');
}

export const AS = decoders('claude-code.user-text', {
  preambleOf,
  withoutPreamble,
  promptBlocks,
  commandLine,
  commandOutput,
  notificationText,
});
