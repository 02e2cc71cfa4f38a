import { oneLine } from '../core/display/text';
import { formatBytes, formatCount } from '../core/display/units';

const QUIET_MS = 700;
const INTERVAL_MS = 150;
const CLEAR_LINE = '\r\x1b[K';

/** A line on standard error that shows only in a terminal, and only once the work has taken a while. */
export class Progress {
  private nextAt = performance.now() + QUIET_MS;
  private isShown = false;

  constructor(private readonly name: string) {}

  update({ doneBytes, totalBytes }: { doneBytes: number; totalBytes: number }): void {
    this.show('Reading', () => `${formatBytes(doneBytes)} of ${formatBytes(totalBytes)}`);
  }

  count(done: number, total: number): void {
    this.show('Reading', () => `${formatCount(done)} of ${formatCount(total)}`);
  }

  writing(share: number): void {
    this.show('Writing', () => `${Math.floor(100 * share)}%`);
  }

  end(): void {
    if (this.isShown) process.stderr.write(CLEAR_LINE);
  }

  private show(verb: string, amount: () => string): void {
    if (!process.stderr.isTTY || performance.now() < this.nextAt) return;
    this.nextAt = performance.now() + INTERVAL_MS;
    this.isShown = true;
    process.stderr.write(`${CLEAR_LINE}${verb} ${oneLine(this.name, 40)}: ${amount()}`);
  }
}
