import { getNodeValue, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { countValues, isTooDeep, withoutDeepValues } from './depth';
import { LIMITS } from './limits';

/** Offsets are in bytes from the start of the text. */
export interface SyntaxFault {
  offset: number;
  length: number;
  message: string;
  /** It may be sound, but parsing it would fill the memory. */
  isTooLarge?: boolean;
}

export interface Parsed {
  /** With a fault, as much as could be made out. */
  value: unknown;
  fault: SyntaxFault | null;
  /** Where the first value past the depth limit starts. A placeholder stands for each. */
  tooDeepAt?: number;
}

const WORDING: Record<string, string> = {
  InvalidSymbol: 'this is not JSON',
  InvalidNumberFormat: 'the number is malformed',
  PropertyNameExpected: 'a quoted name is expected',
  ValueExpected: 'a value is expected',
  ColonExpected: 'a colon is expected',
  CommaExpected: 'a comma is missing',
  CloseBraceExpected: 'a closing "}" is missing',
  CloseBracketExpected: 'a closing "]" is missing',
  EndOfFileExpected: 'there is more after the end of the record',
  UnexpectedEndOfComment: 'the comment is not closed',
  UnexpectedEndOfString: 'the string is not closed',
  UnexpectedEndOfNumber: 'the number is cut short',
  InvalidUnicode: 'a \\u escape is malformed',
  InvalidEscapeCharacter: 'the string holds an unknown escape',
  InvalidCharacter: 'the string holds a raw control character',
};

/** The tolerant parser takes about fifteen times a text's size in memory. */
const MAX_TOLERANT_LENGTH = LIMITS.recordBytes / 8;
/** A shorter text can't be nested past the limit, so most records are never checked. */
const MIN_DEEP_LENGTH = 2 * LIMITS.depth;
/** A longer text is checked before it is parsed, as megabytes of brackets would fill the memory. */
const MAX_UNCHECKED_LENGTH = 4 * 2 ** 20;
const MAX_TOKEN_LENGTH = 40;
const NON_FINITE = /\\.|"|-?Infinity|NaN/g;

/** Python writes NaN and Infinity bare. They become null, which reads as not recorded. */
function withoutNonFinite(text: string, replace: (token: string) => string): string {
  let inString = false;
  return text.replace(NON_FINITE, (token) => {
    if (token === '"') inString = !inString;
    return inString || token === '"' || token.startsWith('\\') ? token : replace(token);
  });
}

function parseTolerantly(text: string): Parsed {
  const unplaced = (message: string): Parsed => ({ value: undefined, fault: { offset: 0, length: 1, message } });
  if (text.length > MAX_TOLERANT_LENGTH) return unplaced('the record is malformed, and too large to say where');
  const errors: ParseError[] = [];
  let value: unknown;
  try {
    const tree = parseTree(text, errors, { allowTrailingComma: true });
    value = tree && getNodeValue(tree);
  } catch {
    return unplaced('the record is malformed, and nested too deeply to say where');
  }
  const [error] = errors;
  if (!error) return { value, fault: null };
  const start = Math.max(0, Math.min(error.offset, text.length - 1));
  const token = text.slice(start, start + Math.max(1, Math.min(error.length, MAX_TOKEN_LENGTH)));
  const message = WORDING[printParseErrorCode(error.error)] ?? 'this is not JSON';
  return {
    value,
    fault: { offset: Buffer.byteLength(text.slice(0, start)), length: Buffer.byteLength(token), message },
  };
}

/** Null for a text that is not strict JSON. */
export function parseNatively(text: string): Parsed | null {
  try {
    return { value: JSON.parse(text), fault: null };
  } catch {
    return null;
  }
}

function parseLoosely(stored: string): Parsed {
  // An SSE event may spread its JSON over several `data:` lines.
  const text = stored.replace(/([\r\n][ \t]*)data:/g, '$1     ');
  const finite = /NaN|Infinity/.test(text) ? withoutNonFinite(text, () => 'null') : text;
  const parsed = (finite === stored ? null : parseNatively(finite)) ?? parseTolerantly(finite);
  if (!parsed.fault || finite === text) return parsed;
  // "null" has another length, which would shift the fault.
  const { fault } = parseTolerantly(withoutNonFinite(text, ({ length }) => '1'.repeat(length)));
  return { value: parsed.value, fault: fault ?? parsed.fault };
}

/** Native `JSON.parse` first; comments, trailing commas, damage and great depth take the slow way. */
export function parseRecord(text: string): Parsed {
  const isHuge = text.length > MAX_UNCHECKED_LENGTH;
  const parsed = isHuge ? null : parseNatively(text);
  if (parsed && (text.length < MIN_DEEP_LENGTH || !isTooDeep(parsed.value))) return parsed;
  const shallow = withoutDeepValues(text);
  if (isHuge && countValues(shallow?.text ?? text) > LIMITS.recordValues) {
    const message = 'this record holds more values than fit in memory';
    return { value: undefined, fault: { offset: 0, length: 1, message, isTooLarge: true } };
  }
  if (!shallow) return (isHuge ? parseNatively(text) : null) ?? parseLoosely(text);
  const tooDeepAt = Buffer.byteLength(text.slice(0, shallow.firstCut));
  return { ...(parseNatively(shallow.text) ?? parseLoosely(shallow.text)), tooDeepAt };
}
