import { generated, MB } from '../files';
import { runCheck } from '../measure';
import { duration, megabytes, type Row } from '../table';
import { inWorker } from '../worker';

const MAX_MB = 800;
const LOGS = [
  ['Claude Code', 'claude-1900mb.jsonl'],
  ['Codex', 'codex-1900mb.jsonl'],
] as const;

/** The largest logs that are known, in the CLI's default heap and in the worker's. Running out of either throws. */
export async function* limits(): AsyncIterable<Row> {
  for (const [label, name] of LOGS) {
    const file = generated(name);
    const { ms, peakBytes } = runCheck(file);
    const workerMs = await inWorker(file, async ({ openMs, query }) => {
      await query('tree', { options: { groupBy: 'round', sortBy: 'order', failuresOnly: false }, key: null });
      await query('timeline', {});
      await query('usageTables', {});
      return openMs;
    });
    yield {
      name: `1.9 GB ${label} log`,
      measured: `\`check\` ${duration(ms)} and ${megabytes(peakBytes)}; worker ${duration(workerMs)}`,
      target: { text: `${MAX_MB} MB; fits the worker`, isMet: peakBytes <= MAX_MB * MB },
    };
  }
}
