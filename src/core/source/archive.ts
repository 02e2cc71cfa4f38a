// Inspect's `.eval` logs, which are ZIP archives of JSON files.
import type * as Fflate from 'fflate';

export const ZipMethod = { stored: 0, deflate: 8, zstd: 93 } as const;

export interface Member {
  name: string;
  method: number;
  packed: Buffer;
}

/** A log that is still running has only the journal's start. Summaries and reductions repeat the samples. */
const HEADERS = ['header.json', '_journal/start.json'];
const SAMPLE = /^samples\/.*\.json$/;
/** fflate recurses for each member in a piece. */
const PIECE_BYTES = 16 * 1024;

/**
 * The header, then the samples in order, still packed. The archive is read from the front, since one that is being
 * written has no directory yet. A sample that was written again replaces the earlier one.
 */
export function membersOf(archive: Buffer): { members: Member[]; isCut: boolean } {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- It builds tables as it loads, which slows every start.
  const { Unzip, UnzipPassThrough } = require('fflate') as typeof Fflate;
  const found = new Map<string, Member>();
  let isCut = false;
  const unzip = new Unzip((file) => {
    const pieces: Uint8Array[] = [];
    isCut = HEADERS.includes(file.name) || SAMPLE.test(file.name);
    const isWanted = isCut;
    file.ondata = (_, piece, isLast): void => {
      if (!isWanted) return;
      pieces.push(piece);
      isCut = !isLast;
      if (isLast) found.set(file.name, { name: file.name, method: file.compression, packed: Buffer.concat(pieces) });
    };
    // Members are handed on as they are, so that the caller's limit on unpacking applies.
    unzip.register(
      class extends UnzipPassThrough {
        static override compression = file.compression;
      },
    );
    file.start();
  });
  for (let start = 0; start < archive.length; start += PIECE_BYTES)
    unzip.push(archive.subarray(start, start + PIECE_BYTES));
  const names = [
    HEADERS.find((name) => found.has(name)),
    ...[...found.keys()].filter((name) => SAMPLE.test(name)).sort(new Intl.Collator('en', { numeric: true }).compare),
  ];
  return { members: names.flatMap((name) => found.get(name ?? '') ?? []), isCut };
}
