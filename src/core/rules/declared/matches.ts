import { prettyJson, readableOf } from '../../model/content';
import { readArguments, readBody } from '../../model/body';
import { type Call, statusOf } from '../../model/events';
import type { Trace } from '../../model/trace';
import { memberOf } from '../../source/node';
import { guarded } from '../../analysis/search/pattern-guard';
import type { CallPattern, Pattern } from './declarations';

export interface Match {
  call: Call;
  /** False where the trace lacks the arguments, the result or the status that would settle it. */
  isCertain: boolean;
  /** The values of the arguments that must be the same, or null if the call lacks one. */
  key: string | null;
}

/** Bounds on the texts that are held, and searched under one timeout. */
const BATCH_CALLS = 256;
const BATCH_BYTES = 4 * 2 ** 20;

/** A list of words is also joined, so that `rm -rf` is found in `["rm", "-rf"]`. */
function stringsIn(value: unknown): string[] {
  const strings: string[] = [];
  const values = [value];
  for (const next of values) {
    if (typeof next === 'string') strings.push(next);
    else if (typeof next === 'object' && next !== null) for (const member of Object.values(next)) values.push(member);
    if (Array.isArray(next) && next.length > 1 && next.every((word) => typeof word === 'string'))
      strings.push(next.join(' '));
  }
  return strings;
}

function* batchesOf(calls: readonly Call[]): Iterable<Call[]> {
  let batch: Call[] = [];
  let bytes = 0;
  for (const call of calls) {
    batch.push(call);
    for (const ref of [call.ref, call.resultRef]) bytes += ref ? ref.end - ref.start : 0;
    if (batch.length < BATCH_CALLS && bytes < BATCH_BYTES) continue;
    yield batch;
    [batch, bytes] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

/** Keeps the matches in whose texts the pattern is found; those with no text become uncertain. */
function search(matches: Match[], pattern: Pattern | null, textsOf: (call: Call) => string[] | null): Match[] {
  if (!pattern || matches.length === 0) return matches;
  const texts = matches.map(({ call }) => textsOf(call));
  const found = guarded(pattern.regex, () => texts.map((list) => list?.some((text) => pattern.regex.test(text))));
  return matches.flatMap((match, index) =>
    found[index] === undefined ? { ...match, isCertain: false } : found[index] ? match : [],
  );
}

function inputOf({ input }: Call): string[] | null {
  return input && stringsIn(readArguments(input));
}

function outputOf(call: Call): string[] | null {
  if (call.output) return [readableOf(readBody(call.output)).text];
  const status = statusOf(call);
  return status === 'unanswered' || status === 'not-run' ? [] : null;
}

/** The calls that fit a pattern. A call that has its result is read once, however often the trace is checked. */
export class Matches {
  private readonly names = new Map<string, boolean>();
  private readonly settled: Match[] = [];
  private provisional: Match[] = [];
  private open: Call[] = [];
  private seen = 0;

  constructor(
    private readonly pattern: CallPattern,
    private readonly same: readonly string[] = [],
  ) {}

  /** Reads the calls that are new or were unfinished, and yields after each batch. Throws a `RunawayPattern`. */
  *catchUp({ calls }: Trace): Iterable<void> {
    const candidates = [...this.open, ...this.named(calls.slice(this.seen))];
    this.seen = calls.length;
    this.open = candidates.filter(({ resultRef }) => !resultRef);
    this.provisional = [];
    for (const batch of batchesOf(candidates)) {
      const all = batch.map((call) => ({ call, isCertain: true, key: null }));
      for (const match of search(search(all, this.pattern.input, inputOf), this.pattern.output, outputOf)) {
        (match.call.resultRef ? this.settled : this.provisional).push({ ...match, key: this.keyOf(match.call) });
      }
      yield;
    }
  }

  /** As of the last `catchUp`. */
  all(): Match[] {
    return this.withStatus([...this.settled, ...this.provisional]);
  }

  private named(calls: Call[]): Call[] {
    const regex = this.pattern.tool?.regex;
    if (!regex) return calls;
    const names = [...new Set(calls.map(({ name }) => name))].filter((name) => !this.names.has(name));
    const fits = names.length > 0 ? guarded(regex, () => names.map((name) => regex.test(name))) : [];
    names.forEach((name, index) => this.names.set(name, fits[index] ?? false));
    return calls.filter(({ name }) => this.names.get(name));
  }

  /** Asked each time, as a later record may correct a status. */
  private withStatus(matches: Match[]): Match[] {
    const wanted = this.pattern.status;
    if (wanted === null) return matches;
    return matches.flatMap((match) => {
      const status = statusOf(match.call);
      if (status === wanted) return match;
      return status === 'pending' || status === 'unknown' ? { ...match, isCertain: false } : [];
    });
  }

  private keyOf({ input }: Call): string | null {
    if (this.same.length === 0) return '';
    const args = readArguments(input);
    const values = this.same.map((name) => memberOf(args, name));
    return values.includes(undefined) ? null : values.map(prettyJson).join(', ');
  }
}
