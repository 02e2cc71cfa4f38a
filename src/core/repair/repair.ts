// Mends a trace without touching it: the copy exists only as edits until it is written.
import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import { tokenOf } from '../analysis/location';
import type { ConfigOptions } from '../config/read';
import type { Mending, Resumption } from '../formats/mending/mending';
import type { Trace } from '../model/trace';
import type { Finding } from '../rules/finding';
import { checkTrace, type ReadOptions, readTrace } from '../session/read-trace';
import { runInSlices } from '../slices';
import { CHUNK_BYTES, readRange } from '../source/bytes';
import { type Edit, EditedBytes } from '../source/edited';
import { SourceFile } from '../source/file';
import { unpackedName } from '../source/file-names';
import { Refusal } from '../source/refusal';
import { type DerivedInput, type Input, StoredFile } from '../source/storage';
import { editsOfIdentity, openingOf } from './identity';
import { renumber } from './fixes/numbers';
import { canApply, mendingOf, titleOf } from './fixes/offer';
import { editsFor } from './fixes/pass';
import type { Change, Leftover, RepairReport } from './report';

export type RepairOptions = ConfigOptions & Pick<ReadOptions, 'signal' | 'onProgress' | 'linked'>;

/** One fault can hide another, as a damaged record hides the call that it answered. Few files need more than three. */
const MAX_PASSES = 24;

function leftoverOf(trace: Trace, { rule, severity, message, ref, remedy }: Finding): Leftover {
  const { path, line } = tokenOf(ref);
  const isElsewhere = ref.file !== trace.files[0];
  const isMendable = isElsewhere && remedy !== undefined && canApply(trace, remedy, ref);
  return { rule, severity, message, path: isElsewhere ? path : null, line, isMendable };
}

export class Repair {
  private bytes: EditedBytes;
  private changes = new Map<string, Change>();
  private checked!: Pick<RepairReport, 'format' | 'reading' | 'left'>;
  private mending: Mending | undefined;

  private constructor(
    private readonly stored: StoredFile,
    private readonly options: RepairOptions,
  ) {
    this.bytes = new EditedBytes(stored.file.bytes);
  }

  /** Mends and checks again until nothing more can be done. Call `release` when done with the result. */
  static async of(input: Input, options: RepairOptions = {}): Promise<Repair> {
    const repair = new Repair(new StoredFile(input), options);
    try {
      await repair.mend();
      return repair;
    } finally {
      repair.release();
    }
  }

  get original(): SourceFile {
    return this.stored.file;
  }

  get isNeeded(): boolean {
    return this.changes.size > 0;
  }

  /** A name under which the agent finds a copy that lies beside the original, or null if any name will do. */
  copyName(): string | null {
    return this.mending?.copyName?.(unpackedName(basename(this.original.path))) ?? null;
  }

  /** The edits of the original for a copy at this path. */
  edits(path: string): Edit[] {
    return this.copyAt(path).edits();
  }

  /** Equal for two repairs that change the same. */
  digest(): string {
    const hash = createHash('sha256');
    for (const { start, end, bytes } of this.bytes.edits()) hash.update(`${start}-${end}:`).update(bytes);
    return hash.digest('hex');
  }

  /** `path` is where the copy goes, or null if it has no name. */
  report(path: string | null): RepairReport {
    const changes = [...this.changes.values()];
    if (this.isNeeded && path !== null && this.identityEdits(path).length > 0)
      changes.push({
        rule: null,
        line: 1,
        fix: 'Give the copy the id in its name',
        message: 'It is then a session of its own.',
      });
    return {
      path: this.original.path,
      ...this.checked,
      changes: changes.sort((a, b) => a.line - b.line),
      isConverted: this.stored.isConverted,
      isGrowing: this.stored.isAppended() || this.stored.file.bytes.size > this.bytes.originalSize,
      resume: this.isNeeded && path !== null ? this.resumption(path) : null,
    };
  }

  /** The bytes of the copy. It refuses to end if the original has meanwhile been rewritten. */
  *chunks(path: string): Iterable<Buffer> {
    const { stored, isConverted, file } = this.stored;
    // A byte order mark is the only thing that is skipped without a conversion.
    if (!isConverted) yield readRange(stored, 0, stored.size - file.bytes.size);
    const copy = this.copyAt(path);
    for (let start = 0; start < copy.size; start += CHUNK_BYTES) {
      this.options.signal?.throwIfAborted();
      yield readRange(copy, start, start + CHUNK_BYTES);
    }
    const change = this.stored.look();
    if (change === 'rewritten' || change === 'gone')
      throw new Refusal('The trace was rewritten while it was repaired. Quit its agent, and try again.');
  }

  release(): void {
    this.stored.release();
  }

  /** Takes back fixes that only undo one another, or that leave too little to be read as a trace. */
  private async mend(): Promise<void> {
    const states = new Map<string, { bytes: EditedBytes; changes: Map<string, Change> }>();
    let restored;
    while (!restored && states.size < MAX_PASSES) {
      const latest = [...states.values()].at(-1);
      states.set(this.digest(), { bytes: this.bytes, changes: new Map(this.changes) });
      try {
        if (!(await this.pass(true))) return;
        restored = states.get(this.digest());
      } catch (error) {
        if (!latest || !(error instanceof Refusal)) throw error;
        restored = latest;
      }
    }
    if (restored) ({ bytes: this.bytes, changes: this.changes } = restored);
    while (await this.pass(false));
  }

  /** False once the bytes that were checked are the final ones. */
  private async pass(mayEdit: boolean): Promise<boolean> {
    const { options, original } = this;
    const input: DerivedInput = { path: original.path, derived: this.bytes };
    const loaded = await readTrace(input, options);
    try {
      const { trace, check } = await checkTrace(loaded, options);
      this.mending = mendingOf(trace);
      const { edits, mended } = await runInSlices(editsFor(trace, mayEdit ? check.findings : []), options.signal);
      if (edits.length === 0) {
        const left = check.findings.filter(({ severity }) => severity !== 'info');
        this.checked = {
          format: trace.format,
          reading: trace.reading,
          left: left.map((one) => leftoverOf(trace, one)),
        };
        return this.renumber();
      }
      for (const { rule, message, ref, remedy } of mended) {
        const offset = this.bytes.originalOffset(ref.file.spanOf(ref).start);
        const change = { rule, line: original.positions.at(offset).line, fix: titleOf(remedy), message };
        this.changes.set(`${offset} ${change.fix}`, change);
      }
      this.bytes = this.bytes.with(edits);
      return true;
    } finally {
      loaded.release();
    }
  }

  /** Last, since a result that is put back may fill a gap in the numbers. True if any has changed. */
  private async renumber(): Promise<boolean> {
    const [key, start] = [this.mending?.numberKey, this.bytes.edits()[0]?.start];
    if (key === undefined || start === undefined) return false;
    const edits = await runInSlices(renumber(this.bytes, key, start), this.options.signal);
    if (!edits[0]) return false;
    const { line } = this.original.positions.at(this.bytes.originalOffset(edits[0].start));
    const message = 'The agent needs the numbers to run on without a gap.';
    this.changes.set(key, { rule: null, line, fix: 'Number the later records anew', message });
    this.bytes = this.bytes.with(edits);
    return true;
  }

  private identityEdits(path: string): Edit[] {
    return editsOfIdentity(new SourceFile(path, this.bytes), this.mending);
  }

  private copyAt(path: string): EditedBytes {
    return this.bytes.with(this.identityEdits(path));
  }

  private resumption(path: string): Resumption | null {
    const opening = openingOf(new SourceFile(path, this.copyAt(path))).map(({ value }) => value);
    const isLoadable = opening.every((record) => this.mending?.isEntry?.(record) !== false);
    return (isLoadable && this.mending?.resume({ path, originalPath: this.original.path, opening })) || null;
  }
}
