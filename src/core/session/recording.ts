import type { Trace } from '../model/trace';
import { causeOf, Refusal } from '../source/refusal';
import { stampOf } from '../source/disk';
import type { Change } from '../source/storage';

/** The part of a loader that a recording needs. */
interface RunLoader {
  readonly trace: Trace;
  read(): Iterable<void>;
  look(): Change;
  release(): void;
}

/** The recorded run by which a test's script is judged: one that the user chose, or the one beside the script. */
export class Recording {
  private readonly path: string | null;
  private loader: RunLoader | null = null;
  /** A file that was missing or unreadable is tried again once this changes. */
  private stamp: string | null = null;

  constructor(
    private readonly scripted: Trace,
    private readonly chosenPath: string | undefined,
  ) {
    this.path = chosenPath ?? scripted.script?.recordingPath ?? null;
  }

  get hasChanged(): boolean {
    if (this.loader) return this.loader.look() !== 'none';
    return this.path !== null && stampOf(this.path) !== this.stamp;
  }

  /** An unreadable file is refused if the user chose it, and only noted if it was found beside the script. */
  *read(open: (path: string) => RunLoader): Iterable<void> {
    const { path, scripted, chosenPath } = this;
    if (path === null) return;
    this.stamp = stampOf(path);
    if (this.stamp === null && chosenPath === undefined) return;
    try {
      this.loader = open(path);
      yield* this.loader.read();
      scripted.recording = { path, run: this.loader.trace };
    } catch (error) {
      if (chosenPath !== undefined) throw new Refusal(`It can't be checked against ${path}: ${causeOf(error)}`);
      scripted.recording = { path, failure: causeOf(error) };
    } finally {
      this.release();
    }
  }

  release(): void {
    this.loader?.release();
  }
}
