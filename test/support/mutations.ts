// Plants one fault in a healthy trace. The places come from the model, so one mutation serves every format.
import { Fragments, readBody } from '../../src/core/model/body';
import { readableOf } from '../../src/core/model/content';
import type { Call } from '../../src/core/model/events';
import type { Trace } from '../../src/core/model/trace';
import type { SourceFile, Span } from '../../src/core/source/file';
import { findLayout } from '../../src/core/source/layout';
import type { Ref } from '../../src/core/source/node';
import { read } from './traces';

export interface Mutant {
  /** Where the fault was planted, for the message of a failure. */
  site: string;
  text: string;
  /** The call that it concerns. */
  callId?: string;
  /** The line that it is on. */
  line?: number;
}

/** A healthy trace and the edits that can be made to it. */
export class Specimen {
  readonly trace: Trace;
  readonly file: SourceFile;
  readonly isLineBased: boolean;
  /** Its lines, or the elements of its document's lists; one list for each. */
  readonly lists: Span[][];
  private readonly bytes: Buffer;

  constructor(text: string) {
    this.bytes = Buffer.from(text);
    this.trace = read(text).trace;
    this.file = this.trace.files[0]!;
    const layout = findLayout(this.file.bytes, Infinity)!;
    this.isLineBased = layout.kind === 'lines';
    if (layout.kind === 'lines') {
      const lines = this.bytes.toString('latin1').matchAll(/^(?:event:.*\n)?(?:data: ?)?[{[].*$/gm);
      this.lists = [[...lines].map((line) => ({ start: line.index, end: line.index + line[0].length }))];
    } else {
      const arrays = layout.outline.isArray ? [layout.outline] : [...layout.outline.arrays.values()];
      this.lists = arrays.map(({ starts, ends }) => starts.map((start, index) => ({ start, end: ends[index]! })));
    }
  }

  /** Calls whose result is apart from them, and after which the conversation goes on. */
  get answeredCalls(): Call[] {
    const last = this.trace.rounds.at(-1);
    return this.trace.calls.filter(({ callId, ref, resultRef, round, extra }) => {
      const isApart = resultRef && resultRef.start !== ref.start && this.file.text(resultRef).includes(`"${callId}"`);
      return isApart && round !== last && extra?.badge !== 'hosted';
    });
  }

  get fragmentedCalls(): { call: Call; pieces: Ref[] }[] {
    return this.trace.calls.flatMap((call) =>
      call.input instanceof Fragments ? { call, pieces: call.input.refs } : [],
    );
  }

  /** The line or list element that holds a value and no other call or result. */
  unitOf(ref: Ref): Span {
    const places = this.trace.calls.flatMap((call) => [call.ref, call.resultRef]);
    const isShared = places.filter((place) => place?.start === ref.start).length > 1;
    return isShared
      ? this.file.spanOf(ref)
      : this.lists.flat().find(({ start, end }) => start <= ref.start && ref.end <= end)!;
  }

  lineOf(offset: number): number {
    return this.file.positions.at(offset).line;
  }

  replace({ start, end }: Span, replacement: string): string {
    return this.bytes.toString('utf8', 0, start) + replacement + this.bytes.toString('utf8', end);
  }

  drop({ start, end }: Span): string {
    const [before, after] = [this.bytes.toString('utf8', 0, start), this.bytes.toString('utf8', end)];
    return /^\s*,/.test(after) ? before + after.replace(/^\s*,/, '') : before.replace(/,\s*$/, '') + after;
  }

  duplicate(span: Span): string {
    const text = this.file.text(span);
    const isLine = this.isLineBased && (span.start === 0 || this.bytes[span.start - 1] === 0x0a);
    return this.replace(span, `${text}${isLine ? '\n' : ','}${text}`);
  }

  swap(first: Span, second: Span): string {
    const between = this.file.text({ start: first.end, end: second.start });
    return this.replace(
      { start: first.start, end: second.end },
      this.file.text(second) + between + this.file.text(first),
    );
  }

  alter(span: Span, from: string, to: string): string {
    return this.replace(span, this.file.text(span).replaceAll(from, to));
  }
}

function eachRecord(
  specimen: Specimen,
  mutate: (record: Span, next: Span | undefined) => string | undefined,
): Mutant[] {
  return specimen.lists.flatMap((records) =>
    records.flatMap((record, index) => {
      const text = mutate(record, records[index + 1]);
      return text === undefined ? [] : { site: `line ${specimen.lineOf(record.start)}`, text };
    }),
  );
}

function eachCall(specimen: Specimen, mutate: (call: Call, result: Ref) => string | undefined): Mutant[] {
  return specimen.answeredCalls.flatMap((call) => {
    const text = mutate(call, call.resultRef!);
    return text === undefined ? [] : { site: `call ${call.callId}`, text, callId: call.callId! };
  });
}

function inEachText(specimen: Specimen, insertion: string): Mutant[] {
  return specimen.trace.events.flatMap((event) => {
    const body = event.kind === 'text' || event.kind === 'user' ? event.body : null;
    if (!body || !('file' in body)) return [];
    const span = specimen.file.spanOf(body);
    const opening = JSON.stringify(readableOf(readBody(body)).text.slice(0, 12)).slice(0, -1);
    if (opening === '"' || !specimen.file.text(span).includes(opening)) return [];
    return {
      site: `line ${specimen.lineOf(span.start)}`,
      text: specimen.alter(span, opening, `"${insertion}${opening.slice(1)}`),
    };
  });
}

/** Well formed, and put together here so that no scanner takes this file for a leak. */
export const FAKE_KEY = ['sk-ant', 'api03', 'q7Lm2Xv9Rt4Bn8Kd3Wf6Hs1Zc5Jy0PgAeUo'].join('-');

/** `share` lies between 0 and 1, and says where in a record to tear it. */
export const MUTATIONS = {
  'drop a record': (specimen) => eachRecord(specimen, (record) => specimen.drop(record)),
  'duplicate a record': (specimen) => eachRecord(specimen, (record) => specimen.duplicate(record)),
  'swap two records': (specimen) => eachRecord(specimen, (record, next) => next && specimen.swap(record, next)),
  'drop a result': (specimen) => eachCall(specimen, (_, result) => specimen.drop(specimen.unitOf(result))),
  'drop a call': (specimen) => eachCall(specimen, ({ ref }) => specimen.drop(specimen.unitOf(ref))),
  'duplicate a result': (specimen) => eachCall(specimen, (_, result) => specimen.duplicate(specimen.unitOf(result))),
  'duplicate a call': (specimen) => eachCall(specimen, ({ ref }) => specimen.duplicate(specimen.unitOf(ref))),
  "alter a result's id": (specimen) =>
    eachCall(specimen, ({ callId }, result) => specimen.alter(specimen.unitOf(result), `"${callId}"`, `"${callId}x"`)),
  "alter the type of a call's id": (specimen) =>
    eachCall(specimen, ({ idRef }) => (idRef ? specimen.replace(specimen.file.spanOf(idRef), '7') : undefined)),
  'alter the last fragment of arguments': (specimen) =>
    specimen.fragmentedCalls.map(({ call, pieces }) => ({
      site: `call ${call.callId}`,
      callId: call.callId!,
      text: specimen.replace(specimen.file.spanOf(pieces.at(-1)!), '" "'),
    })),
  'cut a stream short': (specimen) =>
    specimen.fragmentedCalls.map(({ call, pieces }) => ({
      site: `call ${call.callId}`,
      text: `${specimen.file.text({ start: 0, end: pieces[0]!.end })}\n`,
    })),
  'plant a key': (specimen) => inEachText(specimen, `${FAKE_KEY} `),
  'plant half an emoji': (specimen) => inEachText(specimen, '\\ud83d '),
  'tear a record': (specimen, share) =>
    specimen.lists.flatMap((records) =>
      (specimen.isLineBased ? records.slice(1) : records).flatMap((record) => {
        const opening = specimen.file.text(record).indexOf('{');
        if (opening < 0) return [];
        const start = record.start + opening + 1;
        const tear = start + Math.floor((record.end - 1 - start) * share);
        // In a document, a stretch is overwritten; in a log, the rest of the line is lost.
        const text = specimen.replace(
          { start: tear, end: specimen.isLineBased ? record.end : tear + 1 },
          specimen.isLineBased ? '' : '\0\0\0',
        );
        return { site: `line ${specimen.lineOf(tear)}, byte ${tear}`, line: specimen.lineOf(tear), text };
      }),
    ),
  'tear the file': (specimen, share) =>
    specimen.lists
      .flat()
      .sort((a, b) => a.start - b.start)
      .slice(2)
      .flatMap((record) => {
        const opening = specimen.file.text(record).indexOf('{');
        const start = record.start + opening + 1;
        const end = start + Math.floor((record.end - 1 - start) * share);
        return opening < 0
          ? []
          : { site: `line ${specimen.lineOf(end)}, byte ${end}`, text: specimen.file.text({ start: 0, end }) };
      }),
} satisfies Record<string, (specimen: Specimen, share: number) => Mutant[]>;

export type MutationName = keyof typeof MUTATIONS;
