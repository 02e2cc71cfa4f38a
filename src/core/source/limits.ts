const MIB = 2 ** 20;

/** Set well above real use: the largest known log is 1.9 GB, with lines of 12 MB. */
export const LIMITS = {
  fileBytes: 16 * 1024 * MIB,
  /** One record must fit in a string, and V8 stops at about 512 MiB. */
  recordBytes: 256 * MIB,
  /** Compressed, UTF-16 and line-numbered files are converted in memory. */
  convertedBytes: 1024 * MIB,
  /** The most that `zstd -d` accepts by default. */
  zstdWindowBytes: 128 * MIB,
  /** Levels of objects and arrays in one record. `JSON.stringify` runs out of stack at a few thousand. */
  depth: 1000,
} as const;
