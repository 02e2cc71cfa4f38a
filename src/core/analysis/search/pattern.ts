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

/** Words in a row, which JSON stores just as they are shown. Numbers are left out: `1e3` is shown as `1000`. */
const PHRASE = /[a-z]\w{2,}(?: [a-z]\w*)*/gi;
/** An escaped letter, digit, space or mark could be part of the phrase, and a terminal's escape could split it. */
const MAY_HIDE_A_PHRASE = /\\u00(?:1[bB]|2[0aA]|3\d|[4-7])/;
/** What prose may hold between two characters that are drawn side by side. */
const MARKS = '[`*]*';
/** Each costs a pass over a record's bytes. */
const MAX_SIFTED_PHRASES = 3;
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
    const phrases = isRegex ? [] : (text.match(PHRASE) ?? []).filter((phrase) => !/^(?:null?|ull)$/i.test(phrase));
    const longest = phrases.sort((a, b) => b.length - a.length).slice(0, MAX_SIFTED_PHRASES);
    const needed = longest.map(
      (phrase) => new RegExp(phrase.slice(0, MAX_SIFTED_CHARS).replaceAll(' ', `${MARKS} ${MARKS}`), caseFlag),
    );
    const test = (raw: string): boolean => needed.every((phrase) => phrase.test(raw)) || MAY_HIDE_A_PHRASE.test(raw);
    this.prefilter = phrases.length > 0 ? { test } : null;
    const drawn = isRegex ? [] : (text.slice(0, MAX_SIFTED_CHARS).match(/[^`*]/g) ?? []);
    this.withMarks = new RegExp(drawn.map(literally).join(MARKS), caseFlag);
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
