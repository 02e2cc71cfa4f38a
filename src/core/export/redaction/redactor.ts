import { createHash } from 'node:crypto';
import { withoutEscapes } from '../../display/text';
import { findCredentials } from '../../secrets/credentials';
import type { CharRange } from '../../secrets/keys';
import { replaced } from '../../secrets/masking';
import { mapStrings } from '../strings';
import { HomeNames } from './homes';
import { findKeys } from './keys';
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

/** A text, and the name of the field that holds it. */
interface Field {
  text: string;
  name?: string;
}

const KEY_MASK = '[REDACTED-KEY]';
const MASK = '[REDACTED]';
const HOME = { kind: 'home-folder name', mask: 'USER' };
const OWN = { kind: 'match of your patterns', mask: MASK };
const CUT_WORD = /(?<![^\s"(])[^\s"(]+…/g;
/** Bounds memory when a pattern matches something in every line of a huge log. */
const MAX_COUNTED = 100_000;

/** Masks keys, credentials, home-folder names and the user's patterns, and keeps count without keeping what it masked. */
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
    const fields: Field[] = [];
    mapStrings(value, (text, name) => (fields.push({ text, name }), text));
    const masked = this.fields(fields).values();
    return mapStrings(value, () => masked.next().value ?? '');
  }

  /** For text that may have been clipped. A cut word could be half of a secret, so it is dropped. */
  label(text: string): string {
    const [masked = ''] = this.fields([{ text }]);
    return masked.includes('…') ? masked.replace(CUT_WORD, '…') : masked;
  }

  private fields(fields: readonly Field[]): string[] {
    const stored = fields.map(({ text }) => text);
    // Colour codes can part a key, as in the output of grep, and are dropped later on.
    const plain = stored.map((text) => (text.includes('\x1b') ? withoutEscapes(text) : text));
    const keys = findKeys(stored, plain);
    const own = findPatterns(this.patterns, plain);
    return plain.map((text, index) => {
      // Without the escape before it, a path may seem to go on from a word.
      if (text !== stored[index]) this.learn(stored[index] ?? '');
      return this.mask(text, [
        ...(keys[index] ?? []).map((key) => ({ ...key, mask: KEY_MASK })),
        ...(own[index] ?? []).map((range) => ({ ...range, ...OWN })),
        ...findCredentials(text, fields[index]?.name).map((credential) => ({ ...credential, mask: MASK })),
        ...this.homes.find(text).map((range) => ({ ...range, ...HOME })),
      ]);
    });
  }

  /**
   * All finds are made in the untouched text, so that one mask can't hide the start of another secret. Of those that
   * overlap, the first in `finds` names the mask.
   */
  private mask(text: string, finds: Find[]): string {
    const ranked = finds.map((find, rank) => ({ ...find, rank }));
    return replaced(text, ranked, (group) => {
      const { kind, mask, start, end } = group.reduce((best, find) => (find.rank < best.rank ? find : best));
      // A clipped copy is no further value.
      if (kind && !text.slice(end - 1, end + 1).includes('…')) this.count(kind, text.slice(start, end));
      return mask;
    });
  }

  private count(kind: string, value: string): void {
    const values = this.seen.get(kind) ?? new Set();
    this.seen.set(kind, values);
    if (values.size >= MAX_COUNTED) return;
    const identity = kind === HOME.kind ? this.homes.spelled(value) : value;
    values.add(createHash('sha256').update(identity).digest('base64'));
  }
}
