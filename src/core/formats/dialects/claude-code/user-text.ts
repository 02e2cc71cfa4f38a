// Much of what Claude Code files under the user's name was not typed. It tells by how the text opens.
import { inert } from '../../../display/text';
import { readableOf } from '../../../model/content';
import { decoders } from '../../../source/decoders';
import { valueAt } from '../../../source/node';

export type TextKind = 'prompt' | 'command' | 'shell' | 'output' | 'notification' | 'interruption' | 'context';

const OUTPUT_TAGS = ['local-command-stdout', 'local-command-stderr', 'bash-stdout', 'bash-stderr'];
const TAGS: [TextKind, string[]][] = [
  ['command', ['command-name', 'command-message']],
  ['shell', ['bash-input']],
  ['output', OUTPUT_TAGS],
  ['notification', ['task-notification', 'bash-notification', 'agent-notification', 'teammate-message']],
  ['context', ['local-command-caveat', 'user-prompt-submit-hook', 'session-start-hook']],
];
const KIND_BY_TAG = new Map(TAGS.flatMap(([kind, tags]) => tags.map((tag) => [tag, kind])));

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

export const AS = decoders('claude-code.user-text', {
  withoutPreamble,
  preamble(value: unknown) {
    const { text } = readableOf(value);
    return text.slice(0, preambleLength(text));
  },
  /** What the person typed or pasted, out of a list of blocks. */
  promptBlocks: (blocks: unknown) =>
    (Array.isArray(blocks) ? blocks : [])
      .filter(isPromptBlock)
      .map((block: unknown) =>
        valueAt(block, 'type') === 'text' ? { type: 'text', text: withoutPreamble(block) } : block,
      ),
  /** The command as it was typed: "/review 12". */
  commandLine: (value: unknown) => joinTags(value, ['command-name', 'command-args', 'bash-input'], ' '),
  commandOutput: (value: unknown) => inert(joinTags(value, OUTPUT_TAGS, '\n')),
  notificationText: (value: unknown) => joinTags(value, ['summary', 'result', 'event'], '\n\n'),
});
