// An extension that shares the host's thread, and notes how long its timer is kept waiting.
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';

const TICK_MS = 2;
const WORTH_NOTING_MS = 8;
const SCHEDULER = '/proc/thread-self/schedstat';

export function activate(): void {
  const log = path.join(homedir(), 'blocks.log');
  appendFileSync(log, '');
  // Only Linux says how long a thread was ready to run while other programs had the cores.
  const queuedMs = existsSync(SCHEDULER) ? () => Number(readFileSync(SCHEDULER, 'utf8').split(' ')[1]) / 1e6 : () => 0;
  let [last, lastQueued] = [performance.now(), queuedMs()];
  setInterval(() => {
    const delayMs = performance.now() - last - TICK_MS;
    if (delayMs > WORTH_NOTING_MS) appendFileSync(log, `${delayMs} ${delayMs - (queuedMs() - lastQueued)}\n`);
    [last, lastQueued] = [performance.now(), queuedMs()];
  }, TICK_MS);
}
