export interface Scheduled {
  (): void;
  dispose(): void;
}

/**
 * Runs `work` at once, never twice at a time, and rests for `ms` after each run.
 * All the calls made meanwhile add up to one more run. `work` must not reject.
 */
export function paced(ms: number, work: () => void | Promise<void>): Scheduled {
  let busy = false;
  let wanted = false;
  let disposed = false;

  async function run(): Promise<void> {
    busy = true;
    while (wanted && !disposed) {
      wanted = false;
      await work();
      await new Promise((resolve) => setTimeout(resolve, ms));
    }
    busy = false;
  }

  const schedule = (): void => {
    wanted = true;
    if (!busy) void run();
  };
  return Object.assign(schedule, { dispose: () => void (disposed = true) });
}
