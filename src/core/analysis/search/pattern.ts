import * as z from 'zod';
import { drawnTextOf } from './drawn-text';
import { guarded } from './pattern-guard';
import type { Prefilter } from './sequential-reader';
import { causeOf } from '../../source/refusal';

export const patternSchema = z.object({ text: z.string().min(1), matchCase: z.boolean(), isRegex: z.boolean() });
export type SearchPattern = z.infer<typeof patternSchema>;

export const searchedSchema = z.object({ text: z.string(), isProse: z.boolean() });
export type Searched = z.infer<typeof searchedSchema>;

export type TextRange = [start: number, end: number];

/** A word that JSON stores just as it is shown. Numbers are left out: `1e3` is shown as `1000`. */
const WORD = /[a-z]\w{2,}/gi;
/** An escaped letter, digit or underscore could be part of the word, and a terminal's escape could split it. */
const MAY_HIDE_A_WORD = /\\u00(?:1[bB]|3\d|[4-7])/;
/** Each costs a pass over a record's bytes. */
const MAX_SIFTED_WORDS = 3;
const MAX_SIFTED_CHARS = 64;

function literally(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

export class Matcher {
  /** A record whose raw bytes this doesn't match holds no match. Null where the bytes can't tell. */
  readonly prefilter: Prefilter | null;
  /** Prose that this doesn't match holds no match as it is drawn, and need not be laid out. */
  private readonly withMarks: RegExp;
  private readonly expression: RegExp;

  constructor(readonly pattern: SearchPattern) {
    const { text, matchCase, isRegex } = pattern;
    const caseFlag = matchCase ? '' : 'i';
    try {
      this.expression = new RegExp(isRegex ? text : literally(text), `gm${caseFlag}`);
    } catch (cause) {
      throw new Error(`The regular expression is invalid: ${causeOf(cause).split(': ').at(-1)}.`, { cause });
    }
    // NaN is shown as null.
    const words = isRegex ? [] : (text.match(WORD) ?? []).filter((word) => !/^(?:null?|ull)$/i.test(word));
    const longest = words.sort((a, b) => b.length - a.length).slice(0, MAX_SIFTED_WORDS);
    const needed = longest.map((word) => new RegExp(word, caseFlag));
    const test = (raw: string): boolean => needed.every((word) => word.test(raw)) || MAY_HIDE_A_WORD.test(raw);
    this.prefilter = words.length > 0 ? { test } : null;
    const drawn = isRegex ? [] : (text.slice(0, MAX_SIFTED_CHARS).match(/[^`*]/g) ?? []);
    this.withMarks = new RegExp(drawn.map(literally).join('[`*]*'), caseFlag);
  }

  /** Runs work that uses this matcher, and stops it if the user's expression runs away. */
  guard<T>(work: () => T): T {
    return this.pattern.isRegex ? guarded(this.expression, work) : work();
  }

  /** The next match that is not empty. */
  private next(text: string, from: number): TextRange | null {
    const { expression } = this;
    expression.lastIndex = from;
    for (let match; (match = expression.exec(text)); expression.lastIndex++) {
      if (match[0]) return [match.index, expression.lastIndex];
    }
    return null;
  }

  private *rangesIn(text: string): Generator<TextRange, undefined> {
    for (let range = this.next(text, 0); range; range = this.next(text, range[1])) yield range;
  }

  count({ text, isProse }: Searched): number {
    if (isProse) return [...this.ranges({ text, isProse })].length;
    let count = 0;
    for (let range = this.next(text, 0); range; range = this.next(text, range[1])) count++;
    return count;
  }

  /** In order. Prose is also searched as it reads, and a match that both ways find counts once. */
  *ranges({ text, isProse }: Searched): Iterable<TextRange> {
    const stored = this.rangesIn(text);
    const drawn = isProse && this.withMarks.test(text) ? drawnTextOf(text) : null;
    let next = stored.next().value;
    if (drawn) {
      for (const [from, to] of this.rangesIn(drawn.text)) {
        const [start, end] = [drawn.storedAt(from), drawn.storedAt(to - 1) + 1];
        for (; next && next[1] <= start; next = stored.next().value) yield next;
        if (!next || next[0] >= end) yield [start, end];
      }
    }
    if (next) yield next;
    yield* stored;
  }
}
