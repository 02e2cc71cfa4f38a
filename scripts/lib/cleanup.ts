import { constants } from 'node:os';

const pending = new Set<() => void>();
let listening = false;

/** Runs `cleanUp` once: when the returned function is called, or else when this process ends. Last in, first out. */
export function atExit(cleanUp: () => void): () => void {
  if (!listening) {
    listening = true;
    process.on('exit', () => [...pending].reverse().forEach((task) => task()));
    // A signal's default action skips the exit event.
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
      process.on(signal, () => process.exit(128 + constants.signals[signal]));
    }
  }
  pending.add(cleanUp);
  return () => {
    if (pending.delete(cleanUp)) cleanUp();
  };
}
