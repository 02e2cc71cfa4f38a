// Reads the bodies of a whole trace, which lie roughly in file order, without a system call and a cache entry for each.
import { type Body, Fragments, Literal } from '../../model/body';
import type { Trace } from '../../model/trace';
import { ReadWindow } from '../../source/bytes';
import type { SourceFile } from '../../source/file';
import { decode } from '../../source/decoders';
import type { Ref } from '../../source/node';
import { parseRecord } from '../../source/parse';

const WINDOW_BYTES = 128 * 1024;
/** Parallel calls and their results take turns, so reading often steps back a little. */
const LOOK_BEHIND_BYTES = 32 * 1024;
/** A larger record may hold many events, so it is tested once, and parsed through the file's own cache. */
const SMALL_RECORD_BYTES = 16 * 1024;
const PREFILTERED_RECORD_BYTES = 64 * 2 ** 20;

/** False for a text that can't hold what is looked for. */
export type Prefilter = Pick<RegExp, 'test'>;

function isSameRecord(a: Ref, b: Ref): boolean {
  return a.start === b.start && a.end === b.end && a.file === b.file;
}

export class SequentialReader {
  private current: { file: SourceFile; window: ReadWindow } | null = null;
  private last: { ref: Ref; record: unknown } | null = null;
  private readonly largeVerdicts = new Map<string, boolean>();
  private readonly prefilter: Prefilter | null;

  /** A body whose record `prefilter` doesn't match reads as undefined. */
  constructor(trace: Trace, prefilter: Prefilter | null) {
    // What is salvaged from a damaged record need not stand in its bytes.
    this.prefilter = trace.damage.length === 0 && trace.tails.size === 0 ? prefilter : null;
  }

  readonly read = (body: Body | null): unknown => {
    if (!body) return undefined;
    if (body instanceof Literal) return body.value;
    // A match may lie across fragments, or be made by decoding, so neither is prefiltered.
    if (body instanceof Fragments) {
      const pieces = body.refs.map((ref) => this.valueOf(ref));
      return pieces.filter((piece) => typeof piece === 'string').join('');
    }
    return body.decode || this.mayMatch(body) ? this.valueOf(body) : undefined;
  };

  private bytesOf({ file, start, end }: Ref): Buffer {
    if (this.current?.file !== file) {
      // A handle for each of hundreds of linked files would run into the system's limit.
      this.current?.file.bytes.release();
      this.current = { file, window: new ReadWindow(file.bytes, WINDOW_BYTES) };
    }
    const { window } = this.current;
    if (start < window.start || end > window.end) {
      const from = Math.max(0, start - LOOK_BEHIND_BYTES);
      window.cover(from, end - from);
    }
    return window.slice(start, end);
  }

  private mayMatch(ref: Ref): boolean {
    const { prefilter, last } = this;
    const size = ref.end - ref.start;
    if (!prefilter || size > PREFILTERED_RECORD_BYTES || (last && isSameRecord(last.ref, ref))) return true;
    const test = (): boolean => prefilter.test(this.bytesOf(ref).toString('latin1'));
    if (size <= SMALL_RECORD_BYTES) return test();
    const key = `${ref.start}:${ref.end}:${ref.file.path}`;
    const verdict = this.largeVerdicts.get(key) ?? test();
    this.largeVerdicts.set(key, verdict);
    return verdict;
  }

  private valueOf(ref: Ref): unknown {
    if (ref.end - ref.start > SMALL_RECORD_BYTES) return ref.file.read(ref);
    if (!this.last || !isSameRecord(this.last.ref, ref)) {
      this.last = { ref, record: parseRecord(this.bytesOf(ref).toString()).value };
    }
    const stored = ref.path.valueIn(this.last.record);
    return ref.decode ? decode(ref.decode, stored) : stored;
  }
}
