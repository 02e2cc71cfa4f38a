// Reads the bodies of a whole trace, which lie roughly in file order, and parses only the records that may matter.
import { type Body, isRef, readBody, refsOf } from '../../model/body';
import type { Trace } from '../../model/trace';
import { readRange } from '../../source/bytes';
import { SMALL_RECORD_BYTES, type SourceFile } from '../../source/file';
import type { Ref } from '../../source/node';

const PREFILTERED_RECORD_BYTES = 64 * 2 ** 20;

/** False for a text that can't hold what is looked for. */
export type Prefilter = Pick<RegExp, 'test'>;

export class SequentialReader {
  private file: SourceFile | undefined;
  /** A large record may hold many events, so it is tested once. */
  private readonly largeVerdicts = new Map<string, boolean>();
  private readonly prefilter: Prefilter | null;

  /** A body whose record `prefilter` doesn't match reads as undefined. */
  constructor(trace: Trace, prefilter: Prefilter | null) {
    // What is salvaged from a damaged record need not stand in its bytes.
    this.prefilter = trace.damage.length === 0 && trace.tails.size === 0 ? prefilter : null;
  }

  readonly read = (body: Body | null): unknown => {
    const file = refsOf(body)[0]?.file ?? this.file;
    // A handle for each of hundreds of linked files would run into the system's limit.
    if (file !== this.file) this.file?.bytes.release();
    this.file = file;
    // A match may lie across fragments, or be made by decoding, so neither is prefiltered.
    return !isRef(body) || body.decode || this.mayMatch(body) ? readBody(body) : undefined;
  };

  private mayMatch(ref: Ref): boolean {
    const { prefilter } = this;
    const { file, start, end } = ref;
    if (!prefilter || end - start > PREFILTERED_RECORD_BYTES) return true;
    if (end - start <= SMALL_RECORD_BYTES)
      return prefilter.test(file.windowOn(ref).slice(start, end).toString('latin1'));
    const key = `${start}:${end}:${file.path}`;
    const verdict = this.largeVerdicts.get(key) ?? prefilter.test(readRange(file.bytes, start, end).toString('latin1'));
    this.largeVerdicts.set(key, verdict);
    return verdict;
  }
}
