import { getHeapStatistics } from 'node:v8';

const MIB = 2 ** 20;
/** Of this thread, without V8's room for young objects. Running out of it ends the process with no chance to say why. */
const HEAP_BYTES = Math.max(32 * MIB, getHeapStatistics().heap_size_limit - 48 * MIB);

/** Set well above real use: the largest known log is 1.9 GB, with lines of 12 MB. */
export const LIMITS = {
  fileBytes: 16 * 1024 * MIB,
  /** V8's strings end at about 512 MiB. A record's text, its value and a copy each take up to twice its size. */
  recordBytes: Math.min(256, Math.floor(HEAP_BYTES / MIB / 7)) * MIB,
  /** Members and elements in one record. An empty object is two bytes in the file, and some sixty in memory. */
  recordValues: HEAP_BYTES / 100,
  /** Compressed, UTF-16 and line-numbered files are converted in memory. */
  convertedBytes: 1024 * MIB,
  /** The most that `zstd -d` accepts by default. */
  zstdWindowBytes: 128 * MIB,
  /** VS Code hides a larger document from extensions: no hovers, no squiggles, no caret, no edits. */
  editorBytes: 50 * MIB,
  /** Levels of objects and arrays in one record. `JSON.stringify` runs out of stack at a few thousand. */
  depth: 1000,
} as const;
