// An extension that shares the host's thread, and notes how long its timer is kept waiting.
import { appendFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';

const TICK_MS = 2;
const WORTH_NOTING_MS = 8;

export function activate(): void {
  const log = path.join(homedir(), 'blocks.log');
  appendFileSync(log, '');
  let last = performance.now();
  setInterval(() => {
    const waitedMs = performance.now() - last - TICK_MS;
    if (waitedMs > WORTH_NOTING_MS) appendFileSync(log, `${waitedMs}\n`);
    last = performance.now();
  }, TICK_MS);
}
