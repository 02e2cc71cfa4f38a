import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import picocolors from 'picocolors';
import { type CallStatus, causeOf, isFailure, isFile, Refusal } from '../core';
import { inert, toJson } from '../core/display/text';

export { toJson };

export const EXIT = {
  done: 0,
  /** `check` found an error, or what --strict or --require-verdicts fails on. */
  findings: 1,
  /** A wrong call, or a named file that is unreadable, past a limit or not a trace. */
  refused: 2,
} as const;

const BATCH_CHARS = 64 * 1024;

// On a pipe `isTTY` is undefined, whatever its type says. Given that, picocolors guesses: yes in CI and on Windows.
const isTerminal = (process.stdout.isTTY as boolean | undefined) ?? false;

export const paint = picocolors.createColors(isTerminal && !process.env.NO_COLOR && process.env.TERM !== 'dumb');

export function paintStatus(status: CallStatus, text: string): string {
  if (status === 'ok') return paint.green(text);
  return isFailure(status) ? paint.red(text) : paint.yellow(text);
}

/** One line on standard error. */
export function warn(message: string): void {
  process.stderr.write(`agent-trace: ${inert(message).replace(/\s*\n\s*/g, ' ')}\n`);
}

/** Node's own stream for a file takes a short write, as to a full disk, for a whole one. */
const isToFile = isFile(process.stdout.fd);

/** Waits for a slow reader. */
export async function write(text: string): Promise<void> {
  try {
    if (isToFile) writeFileSync(process.stdout.fd, text);
    else if (!process.stdout.write(text)) await once(process.stdout, 'drain');
  } catch (error) {
    throw new Refusal(`The output can't be written: ${causeOf(error)}`);
  }
}

/** Writes text as it is made. `verify` may refuse each batch before it is written. */
export async function printPieces(pieces: Iterable<string>, verify?: () => void, separator = ''): Promise<void> {
  let batch = '';
  for (const piece of pieces) {
    batch += piece + separator;
    if (batch.length < BATCH_CHARS) continue;
    verify?.();
    await write(batch);
    batch = '';
  }
  verify?.();
  await write(batch);
}

export function printLines(lines: Iterable<string>, verify?: () => void): Promise<void> {
  return printPieces(lines, verify, '\n');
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
