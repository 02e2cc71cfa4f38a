import type { Bytes } from '../../source/bytes';
import type { Edit } from '../../source/edited';
import { Scanner } from '../../source/scanner';

/** A record's number stands among its first members. */
const OPENING_BYTES = 200;

/** The edits after which the records of a log, from an offset on, are numbered without a gap or a repeat. */
export function* renumber(bytes: Bytes, key: string, from: number): Generator<void, Edit[]> {
  const pattern = new RegExp(String.raw`^([^{]*\{[^{]*?"${key}"\s*:\s*)(\d+)`);
  const scanner = new Scanner(bytes);
  const edits: Edit[] = [];
  let due: number | undefined;
  for (let start = 0, end; start < bytes.size; start = end + 1) {
    end = scanner.lineEnd(start);
    const [, before = '', digits] =
      pattern.exec(scanner.window.slice(start, Math.min(end, start + OPENING_BYTES)).toString('latin1')) ?? [];
    if (digits === undefined && start === 0) break;
    if (digits === undefined) continue;
    if (due === undefined || end < from) due = Number(digits);
    const at = start + before.length;
    if (due !== Number(digits)) edits.push({ start: at, end: at + digits.length, bytes: Buffer.from(String(due)) });
    due++;
    yield;
  }
  return edits;
}
