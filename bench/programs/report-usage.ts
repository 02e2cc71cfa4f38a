// Preloaded into each measured program, to report its peak memory and processor time on descriptor 3.
import { existsSync, readFileSync, writeSync } from 'node:fs';
import { isMainThread } from 'node:worker_threads';

const STATUS = '/proc/self/status';

process.on('exit', () => {
  // A worker thread preloads this too, and the figures are the whole process's.
  if (!isMainThread) return;
  const { maxRSS, userCPUTime, systemCPUTime } = process.resourceUsage();
  // On Linux, maxRSS starts from the size of the parent.
  const ownPeak = existsSync(STATUS) ? /VmHWM:\s*(\d+)/.exec(readFileSync(STATUS, 'utf8'))?.[1] : undefined;
  const peakBytes = Number(ownPeak ?? maxRSS) * 1024;
  writeSync(3, JSON.stringify({ peakBytes, cpuMs: (userCPUTime + systemCPUTime) / 1000 }));
});
