import { createHash } from 'node:crypto';
import { findSecrets } from '../../secrets/shapes';
import { withoutEscapes } from '../../display/text';
import { mapStrings } from '../strings';
import { HomeNames, type CharRange } from './homes';
import { compilePattern, findPatterns } from './patterns';

/** One kind of thing that was masked. `count` is of different values, however often each occurs. */
export interface Masked {
  kind: string;
  count: number;
}

interface Find extends CharRange {
  kind: string;
  mask: string;
}

const HOME = { kind: 'home-folder name', mask: 'USER' };
const OWN = { kind: 'match of your patterns', mask: '[REDACTED]' };
const KEY_MASK = '[REDACTED-KEY]';
const PRIVATE_KEY = { kind: 'private key', mask: KEY_MASK };
/** The rule needs only a key's opening. A mask must reach its end, also over line numbers, indents or a cut. */
const KEY_BLOCK =
  /-----BEGIN [A-Z ]{0,11}PRIVATE KEY(?: BLOCK)?-----(?:(?:(?!-----BEGIN)[^]){40,16384}?-----END [A-Z ]{0,11}PRIVATE KEY(?: BLOCK)?-----|(?:[^A-Za-z]{1,24}?[nr]?[A-Za-z0-9+/=]{16,128}){1,400})/g;
const CUT_WORD = /(?<![^\s"(])[^\s"(]+…/g;
/** Bounds memory when a pattern matches something in every line of a huge log. */
const MAX_COUNTED = 100_000;

function findKeys(text: string): Find[] {
  const finds = findSecrets(text).map(({ kind, start, end }) => ({
    kind: kind.replace(/^an? /, ''),
    mask: KEY_MASK,
    start,
    end,
  }));
  if (!text.includes('PRIVATE KEY')) return finds;
  for (const { 0: block, index } of text.matchAll(KEY_BLOCK)) {
    finds.push({ ...PRIVATE_KEY, start: index, end: index + block.length });
  }
  return finds;
}

/** Masks keys, home-folder names and the user's patterns, and keeps count without keeping what it masked. */
export class Redactor {
  private readonly patterns: RegExp[];
  private readonly homes = new HomeNames();
  private readonly seen = new Map<string, Set<string>>();

  /** Throws a `Refusal` for a pattern that is malformed. */
  constructor(patterns: readonly string[] = []) {
    this.patterns = [...new Set(patterns)].map(compilePattern);
  }

  get masked(): Masked[] {
    return [...this.seen].map(([kind, { size }]) => ({ kind, count: size }));
  }

  /** Looks for home-folder names in a text that may come too late in the export, or not at all. */
  learn(text: string): void {
    this.homes.find(text);
  }

  /** A JSON value with its strings, keys and numbers masked. */
  value(value: unknown): unknown {
    const texts: string[] = [];
    mapStrings(value, (text) => (texts.push(text), text));
    const masked = this.texts(texts).values();
    return mapStrings(value, () => masked.next().value ?? '');
  }

  /** For text that may have been clipped. A cut word could be half of a secret, so it is dropped. */
  label(text: string): string {
    const [masked = ''] = this.texts([text]);
    return masked.includes('…') ? masked.replace(CUT_WORD, '…') : masked;
  }

  private texts(texts: readonly string[]): string[] {
    // Colour codes can part a key, as in the output of grep, and are dropped later on.
    const plain = texts.map((text) => (text.includes('\x1b') ? withoutEscapes(text) : text));
    const own = findPatterns(this.patterns, plain);
    return plain.map((text, index) =>
      this.mask(text, [
        ...findKeys(text),
        ...this.homes.find(text).map((stretch) => ({ ...stretch, ...HOME })),
        ...(own[index] ?? []).map((stretch) => ({ ...stretch, ...OWN })),
      ]),
    );
  }

  /** All finds are made in the untouched text, so that one mask can't hide the start of another secret. */
  private mask(text: string, finds: Find[]): string {
    let result = '';
    let done = 0;
    for (const { kind, mask, start, end } of finds.sort((a, b) => a.start - b.start || b.end - a.end)) {
      if (start >= done) {
        result += text.slice(done, start) + mask;
        // A clipped copy of a value is not counted as another one.
        if (text[end] !== '…') this.count(kind, text.slice(start, end));
      }
      done = Math.max(done, end);
    }
    return result + text.slice(done);
  }

  private count(kind: string, value: string): void {
    const values = this.seen.get(kind) ?? new Set();
    this.seen.set(kind, values);
    if (values.size >= MAX_COUNTED) return;
    const identity = kind === HOME.kind ? this.homes.spelled(value) : value;
    values.add(createHash('sha256').update(identity).digest('base64'));
  }
}
