// Finds keys by their shapes. A finding must be sure of a key, while a mask need only suspect one.
import { PEM_LINE, PRIVATE_KEY, SHAPES } from './shapes';

export interface CharRange {
  start: number;
  end: number;
}

export interface Key extends CharRange {
  kind: string;
  /** The part that says what it is, and is safe to show. */
  prefix: string;
}

/** The escape character, as it is or as JSON, a shell or a terminal spells it. */
const ESC = String.raw`(?:\x1b|\\(?:u001[bB]|x1[bB]|033|e)|\^\[)`;
/** What ends in a letter or a digit, yet is no word: a backslash, percent or terminal escape, or a short flag. */
export const NO_WORD = [
  String.raw`\\(?:[0bfnrt]|x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4})`,
  '%(?:25){0,2}[0-9a-fA-F]{2}',
  String.raw`${ESC}(?:\[[0-?]{0,48}[ -/]?|[ -/]?)[0-~]`,
  String.raw`\[[\d;]{0,48}[mK]`,
  String.raw`(?:^|[\s"'=]|\\[nt])-[A-Za-z]{1,3}`,
].join('|');

const ANY_PREFIX = `(?:${SHAPES.map(({ prefix }) => prefix).join('|')})`;
const PREFIX = new RegExp(ANY_PREFIX);
const PREFIXES = new RegExp(ANY_PREFIX, 'g');
const KEY = new RegExp(SHAPES.map(({ prefix, body }) => `(${prefix})${body}`).join('|'), 'y');
const AFTER_NO_WORD = new RegExp(String.raw`(?<=${NO_WORD}|[-:]\d{1,9}-)`, 'y');
const PEM_LINES = new RegExp(PEM_LINE, 'g');
const PLACEHOLDER = /example|placeholder|redacted|changeme|dummy|your[_-]|[_-]here|xxxxxx/i;
const REPEATED_FILLER = /(.)\1{11}$/;
const ALPHANUMERIC = /[A-Za-z0-9]/;
/** Random text changes between digits, capitals and small letters at more than half of its characters. */
const SORT_CHANGE = /[a-z](?=[A-Z\d])|[A-Z](?=\d|[a-z][A-Z\d])|\d(?=[A-Za-z])/g;
/** Too long for a name, or with capitals where no name has them, as in `gAAAA`. */
const CIPHER_WORD = /(?:[A-Za-z0-9]{24}|[a-z][A-Z]{3}[A-Za-z0-9]*)[-_]$/;
const CIPHERTEXT_CHANGES = 6;
const LOOK_BEHIND = 32;
/** How far a key's characters may run on into the next key. It bounds the work for a text of nothing but prefixes. */
const MAX_OVERLAP = 256;
const IDENTITY_LENGTH = 200;

/** Much cheaper than finding keys, and true also of a text that holds only the start of one. */
export function holdsKeyPrefix(text: string): boolean {
  return PREFIX.test(text);
}

/** The prefixes that end after `from`, in order. */
export function* prefixesIn(text: string, from = 0): Iterable<CharRange> {
  // Not `matchAll`, which builds the pattern anew for each text.
  for (let next = 0; ;) {
    PREFIXES.lastIndex = next;
    const match = PREFIXES.exec(text);
    if (!match) return;
    next = match.index + 1;
    if (PREFIXES.lastIndex > from) yield { start: match.index, end: PREFIXES.lastIndex };
  }
}

/** Whether a prefix is there by chance: in a word, or after a `-`, `_`, `+` or `/` of a signature or ciphertext. */
function isInsideWord(text: string, start: number): boolean {
  AFTER_NO_WORD.lastIndex = start;
  if (AFTER_NO_WORD.test(text)) return false;
  const run = /[\w+/-]*$/.exec(text.slice(Math.max(0, start - LOOK_BEHIND), start))?.[0] ?? '';
  if (ALPHANUMERIC.test(run.slice(-1)) || CIPHER_WORD.test(run)) return true;
  // A hash or a UUID in a path changes as often, but has letters of one case.
  return /[a-z]/.test(run) && /[A-Z]/.test(run) && (run.match(SORT_CHANGE)?.length ?? 0) >= CIPHERTEXT_CHANGES;
}

function suspectedKeyAt(text: string, start: number): Key | null {
  KEY.lastIndex = start;
  const match = KEY.exec(text);
  if (!match) return null;
  const [whole, ...prefixes] = match;
  const index = prefixes.findIndex(Boolean);
  return { kind: SHAPES[index]?.kind ?? 'a key', start, end: start + whole.length, prefix: prefixes[index] ?? '' };
}

/** A key without what may lie between its lines. */
function substanceOf(text: string, { kind, start, end }: Key): string {
  const whole = text.slice(start, end);
  return kind === PRIVATE_KEY.kind ? (whole.match(PEM_LINES)?.join('') ?? '') : whole;
}

/** A key that is no placeholder, and no part of a longer word. */
export function sureKeyAt(text: string, start: number): Key | null {
  const key = suspectedKeyAt(text, start);
  if (!key || ALPHANUMERIC.test(text.charAt(key.end))) return null;
  if (key.kind !== PRIVATE_KEY.kind && isInsideWord(text, start)) return null;
  const substance = substanceOf(text, key);
  // The opening is enough to tell, and a long key holds any short word by chance.
  return PLACEHOLDER.test(substance.slice(0, 120)) || REPEATED_FILLER.test(substance) ? null : key;
}

function keysIn(text: string, keyAt: typeof sureKeyAt, overlap: number): Key[] {
  const keys: Key[] = [];
  for (const { start } of prefixesIn(text)) {
    const reached = keys.at(-1)?.end ?? 0;
    const key = start >= reached - overlap && keyAt(text, start);
    if (key && key.end > reached) keys.push(key);
  }
  return keys;
}

/** In order. The text may be plain or JSON. */
export function sureKeys(text: string): Key[] {
  return keysIn(text, sureKeyAt, 0);
}

/** Everything of a key's shape, whatever stands beside it. One may start inside the one before. */
export function suspectedKeys(text: string): Key[] {
  return keysIn(text, suspectedKeyAt, MAX_OVERLAP);
}

export function lettersAndDigits(text: string): string {
  return text.replace(/\\+[nr]|[\W_]/g, '');
}

/** The same for every copy of a key, however it is escaped or laid out. */
export function identityOf(text: string, key: Key): string {
  return lettersAndDigits(substanceOf(text, key)).slice(0, IDENTITY_LENGTH);
}
