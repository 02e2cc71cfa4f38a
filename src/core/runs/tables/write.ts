// Writes one part of each table. Nothing is ever replaced, so many machines can fill one dataset.
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { type Destination, destinationOf, discardDraft, keepDraft, refusing } from '../../export/destination';
import { groupBy } from '../../lists';
import { makeFolder, openFile } from '../../source/disk';
import { causeOf, Refusal } from '../../source/refusal';
import type { CollectOptions } from '../collect';
import type { Folded } from '../folding/fold';
import { Pool } from '../pool';
import type { RunSettings } from '../read-runs';
import { type Cell, cellsOf } from './columns';
import { DETAILS_JOB } from './details';
import { type Encoder, ENCODERS, type TableForm } from './encoders';
import { RUN_COLUMNS, SCHEMA_VERSION, type TableName, TABLES } from './schema';

const BATCH_ROWS = 10_000;

/** One table's file. It holds no more than a batch of rows. */
class Part {
  rows = 0;
  private batch: Cell[][] = [];

  constructor(
    readonly destination: Destination,
    private readonly file: Awaited<ReturnType<typeof openFile>>,
    private readonly encoder: Encoder,
  ) {}

  async add(shared: readonly Cell[], rows: readonly Cell[][]): Promise<void> {
    this.rows += rows.length;
    for (const row of rows) if (this.batch.push([...shared, ...row]) >= BATCH_ROWS) await this.flush();
  }

  async finish(): Promise<void> {
    await this.flush();
    await this.write(await this.encoder.end());
    await this.file.close().catch(refusing(this.destination));
  }

  async discard(): Promise<void> {
    await this.file.close().finally(() => discardDraft(this.destination));
  }

  private async flush(): Promise<void> {
    await this.write(await this.encoder.encode(this.batch));
    this.batch = [];
  }

  private write(chunk: Uint8Array | string): Promise<void> {
    return this.file.writeFile(chunk).catch(refusing(this.destination));
  }
}

export function makeTableFolders(folder: string): void {
  try {
    for (const table of Object.keys(TABLES)) makeFolder(join(folder, table));
  } catch (error) {
    throw new Refusal(`${folder} can't be made a folder of tables. ${causeOf(error)}`);
  }
}

/** The parts get their names only once all four are whole, so a query never meets half a file. */
export async function writeTables(
  { rows, repeated }: Pick<Folded, 'rows' | 'repeated'>,
  { folder, form }: { folder: string; form: TableForm },
  settings: RunSettings = {},
  options: CollectOptions = {},
): Promise<{ path: string; rows: number }[]> {
  const now = new Date();
  const name = `${now.toISOString().replace(/[-:]|\.\d+/g, '')}-${randomBytes(6).toString('hex')}.${form}`;
  const shared = (key: string): Cell[] => [key, now.getTime(), SCHEMA_VERSION];
  const files = [...groupBy(rows, ({ path }) => path)].map(([path, own]) => ({
    path,
    runs: own.map(({ key, traceId }) => ({ key, traceId, repeated: repeated.get(key) })),
  }));
  const parts: Part[] = [];
  const open = async (table: TableName): Promise<Part> => {
    const destination = destinationOf(join(folder, table, name));
    const encoder = await ENCODERS[form](TABLES[table]);
    const file = await openFile(destination.draft ?? destination.path, 'wx').catch(refusing(destination));
    const part = new Part(destination, file, encoder);
    parts.push(part);
    return part;
  };
  try {
    makeTableFolders(folder);
    const [runs, rounds, calls, findings] = [
      await open('runs'),
      await open('rounds'),
      await open('calls'),
      await open('findings'),
    ];
    for (const row of rows) await runs.add(shared(row.key), [cellsOf(RUN_COLUMNS, row)]);
    for await (const { item, index, result } of new Pool(DETAILS_JOB, files, settings, options).results()) {
      if ('reason' in result)
        throw new Refusal(`${item.path} changed while it was read, so no table is written. ${result.reason}`);
      for (const details of result) {
        await rounds.add(shared(details.key), details.rounds);
        await calls.add(shared(details.key), details.calls);
        await findings.add(shared(details.key), details.findings);
      }
      options.onProgress?.(index + 1, files.length);
    }
    for (const part of parts) await part.finish();
    // The runs come last, so that a query which finds a run also finds its calls.
    for (const { destination } of parts.toReversed()) await keepDraft(destination);
    return parts.map(({ destination, rows: count }) => ({ path: destination.name, rows: count }));
  } finally {
    for (const part of parts) await part.discard();
  }
}
