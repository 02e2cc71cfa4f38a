import { oneLine } from '../core/display/text';
import { formatBytes } from '../core/display/units';

const QUIET_MS = 700;
const INTERVAL_MS = 150;
const CLEAR_LINE = '\r\x1b[K';

/** A line on standard error that shows only in a terminal, and only once the work has taken a while. */
export class Progress {
  private nextAt = performance.now() + QUIET_MS;
  private isShown = false;

  constructor(private readonly name: string) {}

  update({ doneBytes, totalBytes }: { doneBytes: number; totalBytes: number }): void {
    if (!process.stderr.isTTY || performance.now() < this.nextAt) return;
    this.nextAt = performance.now() + INTERVAL_MS;
    this.isShown = true;
    process.stderr.write(
      `${CLEAR_LINE}Reading ${oneLine(this.name, 40)}: ${formatBytes(doneBytes)} of ${formatBytes(totalBytes)}`,
    );
  }

  end(): void {
    if (this.isShown) process.stderr.write(CLEAR_LINE);
  }
}
