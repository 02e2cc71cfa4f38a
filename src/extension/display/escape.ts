// Keeps trace text as text in the parts of VS Code that interpret what they are given.
import { inert, oneLine } from '../../core/display/text';

const ZERO_WIDTH_SPACE = '\u200b';
const ASCII_PUNCTUATION = /[!-/:-@[-`{-~]/g;
const NOTIFICATION_LENGTH = 500;

/** Icons are replaced after Markdown is rendered, where no escape survives, so the pattern itself is broken. */
function withoutIcons(text: string): string {
  return text.replaceAll('$(', `$${ZERO_WIDTH_SPACE}(`);
}

/** For tree rows, quick picks and the status bar. */
export function asLabel(text: string, length?: number): string {
  return withoutIcons(oneLine(text, length));
}

/** Notifications turn `[label](target)` into a link that can run a command, and have no escape for it. */
export function asNotification(text: string): string {
  return asLabel(text, NOTIFICATION_LENGTH).replaceAll('](', `]${ZERO_WIDTH_SPACE}(`);
}

/** One line of Markdown. Escaping all punctuation also stops bare addresses from becoming links. */
export function asMarkdown(text: string, length?: number): string {
  return asLabel(text, length).replace(ASCII_PUNCTUATION, '\\$&');
}

/** Markdown that keeps the text's lines and paragraphs. */
export function asMarkdownProse(text: string): string {
  const lines = (paragraph: string): string[] => paragraph.split('\n').map((line) => asMarkdown(line, Infinity));
  return inert(text)
    .trim()
    .split(/\n\s*\n/)
    .map((paragraph) => lines(paragraph).join('  \n'))
    .join('\n\n');
}
