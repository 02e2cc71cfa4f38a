import { readBody } from '../../model/body';
import type { Entry } from '../../model/events';
import { decoders } from '../../source/decoders';
import { valueAt } from '../../source/node';

/** Codex wraps each attached image in a pair of text blocks. */
const IMAGE_WRAPPER = /^<\/?image(?: [^\n]*)?>$/;

function blockText(block: unknown): string | undefined {
  const text = typeof block === 'string' ? block : valueAt(block, 'text');
  return typeof text === 'string' ? text : undefined;
}

/** The texts of a string or a list of blocks, without touching its images. */
export function textsOf(content: unknown): string[] {
  const blocks: unknown[] = Array.isArray(content) ? content : [content];
  return blocks.map(blockText).filter((text) => text !== undefined);
}

export function textOf(content: unknown): string {
  if (typeof content === 'string') return content;
  return Array.isArray(content) && content.length === 1 ? (blockText(content[0]) ?? '') : textsOf(content).join('\n\n');
}

/** A message's blocks as a person would read them. */
function tidyBlocks(content: unknown): unknown {
  if (!Array.isArray(content)) return content;
  return (content as unknown[])
    .filter((block) => !IMAGE_WRAPPER.test(blockText(block) ?? ''))
    .map((block) => (valueAt(block, 'type') === 'encrypted_content' ? { text: '(encrypted)' } : block));
}

export const CONTENT = decoders('codex.content', { text: textOf, tidied: tidyBlocks });

/** Reads the entry's text again, so ask only where the order of the records doesn't settle it. */
export function includesText(entry: Entry, text: string): boolean {
  return textOf(readBody(entry.body)).includes(text.trim());
}
