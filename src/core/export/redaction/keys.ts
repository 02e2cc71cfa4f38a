// The keys in the texts of one value, wherever they are cut up.
import { type CharRange, suspectedKeys } from '../../secrets/keys';
import { PEM_LABEL, PEM_LINE } from '../../secrets/shapes';

/** `kind` is empty for a further piece of a key that has been counted. */
type KeyRange = CharRange & { kind: string };

const PRIVATE_KEY = 'private key';
/** To its closing line, or over the short line at which it was cut. */
const PEM_BLOCK = new RegExp(
  `-----BEGIN ${PEM_LABEL}-----(?:(?:(?!-----BEGIN)[^]){40,32768}?-----END ${PEM_LABEL}-----|(?:[^A-Za-z]{1,24}?[nr]?[A-Za-z0-9+/=]{16,128}){1,400})`,
  'g',
);
/** Near a key's first or last line, any line like its others may be one, and so may the short one after it. */
const LOOSE_LINES = new RegExp(
  String.raw`${PEM_LINE}(?:[^A-Za-z]{1,24}?[nr]?[A-Za-z0-9+/=]{2,128}(?=[^A-Za-z]{1,24}?[nr]?-----END))?`,
  'g',
);

function wholeKeys(text: string): (KeyRange & { prefix: string })[] {
  return suspectedKeys(text).map((key) => ({ ...key, kind: key.kind.replace(/^an? /, '') }));
}

/** A broken escape takes the first letter of a key with it, so a key is sought with the escapes too. */
function keysIn(stored: string, plain: string): KeyRange[] {
  const keys: KeyRange[] = wholeKeys(plain);
  if (stored === plain) return keys;
  const bodies = new Map(
    wholeKeys(stored).map(({ kind, prefix, start, end }) => [stored.slice(start + prefix.length, end), kind]),
  );
  for (const [body, kind] of bodies) {
    for (let at = 0; (at = plain.indexOf(body, at)) >= 0; at += body.length)
      keys.push({ kind, start: at, end: at + body.length });
  }
  return keys;
}

/** A private key may be a list of lines, so it is sought in all the texts together. */
function privateKeys(texts: readonly string[]): KeyRange[][] {
  const all = texts.join('\n');
  const matches = (pattern: RegExp): CharRange[] =>
    [...all.matchAll(pattern)].map(({ 0: { length }, index }) => ({ start: index, end: index + length }));
  const blocks = matches(PEM_BLOCK);
  const lines = matches(LOOSE_LINES);
  const found = [...blocks, ...lines];
  const counted = new Set(blocks.length > 0 ? blocks : lines.slice(0, 1));
  let next = 0;
  return texts.map(({ length }) => {
    const from = next;
    next += length + 1;
    return found
      .filter(({ start, end }) => start < from + length && end > from)
      .map((range) => ({
        kind: counted.has(range) && range.start >= from ? PRIVATE_KEY : '',
        start: Math.max(0, range.start - from),
        end: Math.min(length, range.end - from),
      }));
  });
}

/** The places in each of `plain`, which are the `stored` texts without their terminal escapes. */
export function findKeys(stored: readonly string[], plain: readonly string[]): KeyRange[][] {
  const pieces = plain.some((text) => /PRIVATE KEY(?: BLOCK)?-----/.test(text)) ? privateKeys(plain) : [];
  return plain.map((text, index) => [...(pieces[index] ?? []), ...keysIn(stored[index] ?? text, text)]);
}
