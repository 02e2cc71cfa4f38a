import { LIMITS } from './limits';
import { Byte, isCloser, isOpener } from './scanner';

const PLACEHOLDER = '"(nested too deeply to read)"';

/** Recurses no deeper than the limit. */
export function isTooDeep(value: unknown, levelsLeft: number = LIMITS.depth): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (levelsLeft === 0) return true;
  if (Array.isArray(value)) {
    for (const element of value) if (typeof element === 'object' && isTooDeep(element, levelsLeft - 1)) return true;
    return false;
  }
  for (const key in value) {
    const member = (value as Record<string, unknown>)[key];
    if (typeof member === 'object' && isTooDeep(member, levelsLeft - 1)) return true;
  }
  return false;
}

function closingQuote(text: string, opening: number): number {
  for (let quote = opening; (quote = text.indexOf('"', quote + 1)) >= 0;) {
    let backslashes = 0;
    while (text.charCodeAt(quote - backslashes - 1) === Byte.backslash) backslashes++;
    if (backslashes % 2 === 0) return quote;
  }
  return text.length;
}

/** At least as many as the text has. */
export function countValues(text: string): number {
  let count = 1;
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    if (unit === Byte.quote) index = closingQuote(text, index);
    else if (unit === Byte.comma || isOpener(unit)) count++;
  }
  return count;
}

/** The text with a placeholder for each value past the depth limit, and where the first began. Null if none is. */
export function withoutDeepValues(text: string): { text: string; firstCut: number } | null {
  const kept: string[] = [];
  let keptFrom = 0;
  let depth = 0;
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    if (unit === Byte.quote) index = closingQuote(text, index);
    else if (isOpener(unit) && depth++ === LIMITS.depth) {
      kept.push(text.slice(keptFrom, index));
      keptFrom = text.length;
    } else if (isCloser(unit) && --depth === LIMITS.depth) keptFrom = index + 1;
  }
  const [first] = kept;
  if (first === undefined) return null;
  return { text: [...kept, text.slice(keptFrom)].join(PLACEHOLDER), firstCut: first.length };
}
