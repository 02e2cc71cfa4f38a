import { once } from 'node:events';
import picocolors from 'picocolors';
import { inert } from '../core/display/text';

const BATCH_CHARS = 64 * 1024;
/** JSON.stringify leaves these raw, and a terminal would act on them. */
const RAW_CONTROL = /[\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]/g;

export const paint = picocolors.createColors(
  process.stdout.isTTY && !process.env.NO_COLOR && process.env.TERM !== 'dumb',
);

/** One line on standard error. */
export function warn(message: string): void {
  process.stderr.write(`agent-trace: ${inert(message).replace(/\s*\n\s*/g, ' ')}\n`);
}

/** Writes lines as they are made, waiting for a slow reader. */
export async function printLines(lines: Iterable<string>): Promise<void> {
  let batch = '';
  for (const line of lines) {
    batch += `${line}\n`;
    if (batch.length < BATCH_CHARS) continue;
    if (!process.stdout.write(batch)) await once(process.stdout, 'drain');
    batch = '';
  }
  process.stdout.write(batch);
}

export function toJson(value: unknown, indent = 2): string {
  const escape = (control: string): string => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value, null, indent).replace(RAW_CONTROL, escape);
}

/** A JSON array with an element a line, which is never held whole. */
export function* jsonArrayLines(items: Iterable<unknown>): Iterable<string> {
  let previous: string | null = null;
  for (const item of items) {
    yield previous === null ? '[' : `  ${previous},`;
    previous = toJson(item, 0);
  }
  yield previous === null ? '[]' : `  ${previous}\n]`;
}
