import type { Location } from '../analysis/location';
import { clip, headOf, inert, tailOf } from '../display/text';
import { secretsIn } from '../secrets/masking';
import type { SourceFile } from '../source/file';

/** A part of one line, safe to print. */
export interface SourceExcerpt {
  before: string;
  token: string;
  after: string;
}

const SIDE_LENGTH = 36;
const TOKEN_LENGTH = 60;
/** Enough to see the start of a private key that ends beside the token. */
const SEARCHED_BYTES = 4096;

/** Keeps the length, so that columns stay right. */
function blankSecrets(text: string): string {
  let result = text;
  for (const { start, end } of secretsIn(text)) {
    result = result.slice(0, start).padEnd(end, '*') + result.slice(end);
  }
  return result;
}

function printable(text: string): string {
  return inert(text.replace(/[\t\u2028\u2029]/g, ' '));
}

export function excerptAt(file: SourceFile, range: Omit<Location, 'path'>): SourceExcerpt | undefined {
  const offset = file.positions.offsetOf(range);
  const head = file.text({ start: Math.max(0, offset - SEARCHED_BYTES), end: offset });
  const text = blankSecrets(head + file.text({ start: offset, end: offset + SEARCHED_BYTES }));
  const before =
    text
      .slice(0, head.length)
      .split(/[\r\n]/)
      .at(-1)
      ?.trimStart() ?? '';
  const rest = text.slice(head.length).split(/[\r\n]/, 1)[0] ?? '';
  if (before + rest === '') return undefined;
  const token = headOf(
    rest,
    Math.min(range.endLine === range.line ? range.endColumn - range.column : Infinity, TOKEN_LENGTH),
  );
  return {
    before: printable(before.length > SIDE_LENGTH ? `…${tailOf(before, SIDE_LENGTH - 1)}` : before),
    token: printable(token),
    after: printable(clip(rest.slice(token.length).trimEnd(), SIDE_LENGTH)),
  };
}
