// Rows to the bytes of a file, a batch at a time. The libraries start only when they are asked for.
import type { Cell, Column, ColumnType } from './columns';

export const TABLE_FORMS = ['parquet', 'csv'] as const;
export type TableForm = (typeof TABLE_FORMS)[number];

/** What it returns must be written before it is called again. */
export interface Encoder {
  encode(rows: readonly Cell[][]): Promise<Uint8Array | string> | string;
  end(): Promise<Uint8Array> | string;
}

const PARQUET_TYPES = {
  text: 'STRING',
  integer: 'INT64',
  number: 'DOUBLE',
  boolean: 'BOOLEAN',
  time: 'TIMESTAMP',
} as const satisfies Record<ColumnType, string>;

/** Each batch becomes a row group. */
async function parquetEncoder(columns: readonly Column[]): Promise<Encoder> {
  const { ByteWriter, ParquetWriter, schemaFromColumnData } = await import('hyparquet-writer');
  const columnsOf = (rows: readonly Cell[][]) =>
    columns.map(([name, type], index) => ({
      name,
      type: PARQUET_TYPES[type],
      data: rows.map(({ [index]: cell = null }) =>
        typeof cell === 'number' && type !== 'number' ? BigInt(Math.round(cell)) : cell,
      ),
    }));
  const writer = new ByteWriter();
  const file = new ParquetWriter({ writer, schema: schemaFromColumnData({ columnData: columnsOf([]) }) });
  const take = (): Uint8Array => {
    const bytes = writer.getBytes();
    writer.index = 0;
    return bytes;
  };
  return {
    async encode(rows) {
      if (rows.length > 0) await file.write({ columnData: columnsOf(rows), rowGroupSize: rows.length });
      return take();
    },
    async end() {
      await file.finish();
      return take();
    },
  };
}

/** A text that a spreadsheet would take for a formula gets an apostrophe in front. */
export async function csvEncoder(
  columns: readonly Column[],
): Promise<{ encode(rows: readonly Cell[][]): string; end(): string }> {
  const { stringify } = await import('csv-stringify/sync');
  const options = { escape_formulas: true, cast: { boolean: String } };
  const written = (cell: Cell, index: number): Cell =>
    typeof cell === 'number' && columns[index]?.[1] === 'time' ? new Date(cell).toJSON() : cell;
  let heading = [columns.map(([name]) => name)];
  return {
    encode(rows) {
      const text = stringify([...heading, ...rows.map((row) => row.map(written))], options);
      heading = [];
      return text;
    },
    end: () => '',
  };
}

export const ENCODERS = { parquet: parquetEncoder, csv: csvEncoder };
