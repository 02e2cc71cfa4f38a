import { setImmediate as nextTurn } from 'node:timers/promises';
import { type ConfigOptions, TraceConfig } from '../config/read';
import type { Trace } from '../model/trace';
import { type FileName, isFile, isSameFile } from '../source/disk';
import { Inspection } from '../views/inspection';
import { Checker } from '../rules/checker';
import { secretExposed } from '../rules/secret-exposed';
import { loadTrace } from '../session/loader';
import type { LoadedTrace } from '../session/read-trace';
import { Refusal } from '../source/refusal';
import { atifPieces } from './atif';
import { htmlPieces } from './html';
import { markdownPage } from './markdown-page';
import { Material } from './material';
import type { ExportForm, ExportOutcome } from './outcome';
import { configuredPatterns } from './redaction/patterns';
import { Redactor } from './redaction/redactor';

const WRITERS: Record<ExportForm, (material: Material) => Iterable<string>> = {
  markdown: markdownPage,
  html: htmlPieces,
  atif: atifPieces,
};
const CHUNK_CHARS = 256 * 1024;
/** How long a cancellation or a question about progress may have to wait. */
const SLICE_MS = 50;

export interface ExportOptions extends ConfigOptions {
  form: ExportForm;
  redact?: boolean;
  /** Besides those of the config. */
  patterns?: readonly string[];
}

function filesOf({ files, links, script }: Trace): string[] {
  const named = [...[...files, ...links].map(({ path }) => path), script?.recordingPath];
  return named.filter((path) => typeof path === 'string');
}

/** One export of one trace. The command line and the editor differ only in where they put its chunks. */
export class Exporter {
  private readonly redactor: Redactor | null;
  private material: Material | undefined;
  private exposedKeys = 0;

  /** Made before the trace is read, so that a faulty pattern is refused at once. */
  constructor(
    private readonly tracePath: string,
    private readonly options: ExportOptions,
  ) {
    const { redact, patterns = [] } = options;
    this.redactor = redact ? new Redactor([...configuredPatterns(tracePath, options), ...patterns]) : null;
  }

  /** From 0 to 1. */
  get progress(): number {
    return this.material?.progress ?? 0;
  }

  get outcome(): ExportOutcome {
    const { redactor, material, exposedKeys } = this;
    return { masked: redactor?.masked ?? null, imagesLeftOut: material?.imagesLeftOut ?? 0, exposedKeys };
  }

  /** Also protects the linked files that this export leaves out. */
  requireApart(trace: Trace, target: FileName, name: string): void {
    if (!isFile(target)) return;
    const source = this.tracePath === '-' ? 0 : this.tracePath;
    const hasUnread = trace.traceId !== null || trace.links.length >= trace.files.length;
    const whole = hasUnread && source !== 0 && isFile(source) ? loadTrace({ path: source }) : trace;
    if (isSameFile(target, source)) throw new Refusal(`${name} is the trace itself, which is never overwritten.`);
    if (filesOf(whole).some((file) => isSameFile(target, file)))
      throw new Refusal(`${name} is part of the trace, which is never overwritten.`);
  }

  /** The export of a trace that `loader` has read, in pieces of bounded size. */
  async *chunks(loader: LoadedTrace): AsyncIterable<string> {
    let chunk = '';
    let sliceEnd = performance.now() + SLICE_MS;
    try {
      for (const piece of this.pieces(loader.trace)) {
        chunk += piece;
        if (chunk.length < CHUNK_CHARS && performance.now() < sliceEnd) continue;
        // Without this, the file of every sub-agent would stay open to the end.
        loader.release();
        if (chunk) yield chunk;
        await nextTurn();
        chunk = '';
        sliceEnd = performance.now() + SLICE_MS;
      }
      if (loader.isRewritten())
        throw new Refusal(`${this.tracePath} was rewritten during the export; export it again.`);
      yield chunk;
    } finally {
      loader.release();
    }
  }

  private *pieces(trace: Trace): Iterable<string> {
    const { options, redactor } = this;
    // ATIF has no place for findings, so it needs only the warning about keys.
    const rules = options.form !== 'atif' ? undefined : redactor ? [] : [secretExposed];
    const checker = new Checker(trace, { rules, config: new TraceConfig().current(this.tracePath, options) });
    for (const steps = checker.prepare()[Symbol.iterator](); !steps.next().done;) yield '';
    const check = checker.run({ growing: false });
    if (!redactor) this.exposedKeys = check.findings.filter(({ rule }) => rule === secretExposed.id).length;
    this.material = new Material(new Inspection(trace, check), redactor);
    yield* WRITERS[options.form](this.material);
  }
}
