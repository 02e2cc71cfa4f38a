import { type Destination, discardDraft } from '../core';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Leaves no draft behind if the process is stopped during `write`. */
export async function discardingOnSignal(
  destination: Destination,
  write: () => Promise<void>,
  onEnd?: () => void,
): Promise<void> {
  const end = (): void => {
    onEnd?.();
    for (const signal of STOP_SIGNALS) process.off(signal, stop);
  };
  // Raised again, so that the shell sees why the process ended.
  const stop = (signal: NodeJS.Signals): void => {
    discardDraft(destination);
    end();
    process.kill(process.pid, signal);
  };
  for (const signal of STOP_SIGNALS) process.on(signal, stop);
  await write().finally(end);
}
