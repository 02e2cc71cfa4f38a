// Hides secrets in the short texts that are shown outside a transcript. An export has its own masks: see `Redactor`.
import { findCredentials } from './credentials';
import { holdsKeyPrefix, lettersAndDigits, prefixesIn, type CharRange, suspectedKeys } from './keys';

/** Longer than any prefix, and too long to match a secret by chance. */
const MIN_PIECE_LENGTH = 12;
const WORD = /[\w+/-]+/g;
/** Bounds the cost for a trace that is a list of keys. */
const MAX_KNOWN_SECRETS = 200;
/** What is left of a key where a label was clipped. */
const CUT_BODY = /^([\w.+/-]{6,400}|[\w .+/=:,-]{6,400}(?<=[\w+/]{12}))…/;

/** A private key's last line is often too short to be known by its shape. */
const LAST_PEM_LINE = /^[^]*?(?=-----END )/;

/** The ranges in order, in groups that overlap. */
function overlapping<T extends CharRange>(ranges: readonly T[]): T[][] {
  const groups: T[][] = [];
  let reached = 0;
  for (const range of ranges.toSorted((a, b) => a.start - b.start)) {
    if (range.start < reached) groups.at(-1)?.push(range);
    else groups.push([range]);
    reached = Math.max(reached, range.end);
  }
  return groups;
}

/** Puts `maskOf` in place of each group of overlapping ranges. */
export function replaced<T extends CharRange>(
  text: string,
  ranges: readonly T[],
  maskOf: (group: T[]) => string,
): string {
  if (ranges.length === 0) return text;
  let result = '';
  let done = 0;
  for (const group of overlapping(ranges)) {
    result += text.slice(done, group[0]?.start) + maskOf(group);
    done = group.reduce((end, range) => Math.max(end, range.end), done);
  }
  return result + text.slice(done);
}

/** Each key without its prefix, also one that an ellipsis has cut short. */
function keyBodies(text: string): CharRange[] {
  if (!holdsKeyPrefix(text)) return [];
  const bodies = suspectedKeys(text).map(({ start, prefix, end }) => ({
    start: start + prefix.length,
    end: end + (prefix.startsWith('-') ? (LAST_PEM_LINE.exec(text.slice(end, end + 200))?.[0].length ?? 0) : 0),
  }));
  for (const { end: start } of text.includes('…') ? prefixesIn(text) : []) {
    const cut = CUT_BODY.exec(text.slice(start, start + 401));
    if (cut) bodies.push({ start, end: start + cut[0].length });
  }
  return bodies;
}

/** Leaves only the prefix of each key. */
export function maskKeys(text: string): string {
  return replaced(text, keyBodies(text), () => '…');
}

/** What to hide of keys, passwords and their like. The ranges may overlap. */
export function secretsIn(text: string): CharRange[] {
  return [...keyBodies(text), ...findCredentials(text)];
}

/** For a label or a preview. */
export function maskSecrets(text: string): string {
  return replaced(text, secretsIn(text), () => '…');
}

/** A query's answer with every text masked. A `key` or an `id` must lead back to its item, so it stays. */
export function maskLabels<T>(answer: T): T {
  if (typeof answer === 'string') return maskSecrets(answer) as T;
  if (typeof answer !== 'object' || answer === null) return answer;
  if (Array.isArray(answer)) return answer.map(maskLabels) as T;
  const masked = { ...answer };
  for (const name in masked) {
    const leadsBack = (name === 'key' || name === 'id') && typeof masked[name] === 'string';
    if (!leadsBack) masked[name] = maskLabels(masked[name]);
  }
  return masked;
}

/** Masks keys in messages: by their shape and, as a quotation may start inside one, by the ones that were found. */
export function maskerOf(identities: readonly string[]): (text: string) => string {
  if (identities.length === 0) return maskKeys;
  const known = identities.slice(0, MAX_KNOWN_SECRETS).join(' ');
  const isPiece = (piece: string): boolean => piece.length >= MIN_PIECE_LENGTH && known.includes(piece);
  return (text) => maskKeys(text).replace(WORD, (word) => (isPiece(lettersAndDigits(word)) ? '…' : word));
}
