// A table's columns: each has a type, and reads its cell from an item.

/** A `time` is in milliseconds since the Unix epoch. */
export type ColumnType = 'text' | 'integer' | 'number' | 'boolean' | 'time';
export type Cell = string | number | boolean | null;
export type Column = [name: string, type: ColumnType];

interface Reader<T> {
  type: ColumnType;
  read: (item: T) => Cell | undefined;
}
export type Columns<T> = Record<string, Reader<T>>;

function columnOf<Value extends Cell>(type: ColumnType): <T>(read: (item: T) => Value | null | undefined) => Reader<T> {
  return (read) => ({ type, read });
}

export const text = columnOf<string>('text');
export const integer = columnOf<number>('integer');
export const number = columnOf<number>('number');
export const flag = columnOf<boolean>('boolean');
export const time = columnOf<number>('time');

export function cellsOf<T>(columns: Columns<T>, item: T): Cell[] {
  return Object.values(columns).map(({ read }) => read(item) ?? null);
}

export function columnsOf(columns: Columns<never>): Column[] {
  return Object.entries(columns).map(([name, { type }]) => [name, type]);
}
