import { MB } from './files';

export interface Row {
  name: string;
  measured: string;
  /** Left out for a figure that is only reported. */
  target?: { text: string; isMet: boolean };
}

export function duration(ms: number): string {
  return ms >= 1000 ? `${(ms / 1000).toFixed(2)} s` : `${ms.toFixed(ms < 10 ? 1 : 0)} ms`;
}

export function megabytes(bytes: number): string {
  return `${Math.round(bytes / MB)} MB`;
}

export function times(ratio: number): string {
  return `${ratio.toFixed(2)}×`;
}

/** From the least to the greatest. */
export function range(values: readonly number[], show: (value: number) => string): string {
  return `${show(Math.min(...values))} to ${show(Math.max(...values))}`;
}

export function markdownTable(rows: readonly Row[]): string {
  const head = ['Case', 'Measured', 'Target', 'Result'];
  const body = rows.map(({ name, measured, target }) => [
    name,
    measured,
    target?.text ?? '',
    target ? (target.isMet ? 'met' : '**missed**') : '',
  ]);
  const widths = head.map((title, column) => Math.max(title.length, ...body.map((row) => row[column]?.length ?? 0)));
  const lines = [head, widths.map((width) => '-'.repeat(width)), ...body];
  return lines
    .map((row) => `| ${row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(' | ')} |`)
    .join('\n');
}
