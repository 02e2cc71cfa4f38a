import { Checker } from '../rules/checker';
import type { CheckConfig } from '../rules/declared/declarations';
import { Inspection } from '../views/inspection';
import type { Loader } from './loader';
import { expectDrawing, runInSlices } from '../slices';

/** One reading of a trace, with its findings and how far its files have moved on since. */
export class LiveIndex {
  inspection: Inspection;
  /** A stale index may not be read from: its offsets no longer match the files. */
  status: 'current' | 'behind' | 'stale' = 'current';
  /** Null until the files are read: a rule that saw half a trace would raise false alarms. */
  checker: Checker | null = null;

  constructor(readonly loader: Loader) {
    this.inspection = new Inspection(loader.trace);
  }

  /** Updates `status` from the files on disk, and says whether they grew. Only an append is growth: a longer save is not. */
  look(): boolean {
    const change = this.status === 'stale' ? 'none' : this.loader.look();
    if (change !== 'none') this.status = change === 'appended' ? 'behind' : 'stale';
    return change === 'appended' || change === 'extended';
  }

  readOn(signal: AbortSignal): Promise<void> {
    this.status = 'current';
    expectDrawing();
    return runInSlices(this.loader.readOn(), signal);
  }

  async prepareCheck(config: CheckConfig | null, signal: AbortSignal): Promise<void> {
    const checker = new Checker(this.loader.trace, { config });
    await runInSlices(checker.prepare(), signal);
    this.checker = checker;
  }

  /** Runs the rules again, and drops what was derived from the trace as it was. */
  renewInspection(growing: boolean): void {
    this.inspection = new Inspection(this.loader.trace, this.checker?.run({ growing }));
  }
}
