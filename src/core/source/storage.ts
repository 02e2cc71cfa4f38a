import { type Bytes, MemoryBytes, readRange } from './bytes';
import { type Content, openContent } from './content';
import { DiskBytes, stat, statOrNull, type Stats } from './disk';
import { SourceFile } from './file';
import { LIMITS } from './limits';
import { pastLimit, Refusal } from './refusal';

/** With `bytes` (unsaved text, the clipboard, standard input) the path only names the trace and finds its neighbours. */
export interface Input {
  path: string;
  bytes?: Uint8Array;
}

/** An input whose bytes are made as they are read, such as a repair's. It can't cross a thread. */
export interface DerivedInput extends Input {
  derived?: Bytes;
}

/** `extended` is an append after which the file must be read again from its start. */
export type Change = 'none' | 'appended' | 'extended' | 'rewritten' | 'gone';

const EDGE_BYTES = 4096;

/** The bytes as they are saved, and the file's state if they are on disk. */
function openStored({ path, bytes, derived }: DerivedInput): { stored: Bytes; stats: Stats | null } {
  const given = derived ?? (bytes && new MemoryBytes(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength)));
  const stats = given ? null : stat(path);
  if (stats?.isDirectory()) throw new Refusal('This is a folder, not a file.');
  if (stats && !stats.isFile()) throw new Refusal('This is not a regular file; pipe it to "-" instead.');
  const stored = given ?? new DiskBytes(path, stats?.size ?? 0);
  if (stored.size > LIMITS.fileBytes) throw pastLimit('The file', LIMITS.fileBytes);
  return { stored, stats };
}

/** A file and its state on disk, to tell an append from a rewrite. */
export class StoredFile {
  readonly file: SourceFile;
  /** The file is compressed, and was cut off. */
  readonly isCut: boolean;
  /** As they are saved, before any conversion. */
  readonly stored: Bytes;
  /** It is compressed, in UTF-16 or line-numbered. */
  readonly isConverted: boolean;
  private stats: Stats | null;
  private edges: Buffer;

  constructor(input: DerivedInput, glanceBytes?: number) {
    ({ stored: this.stored, stats: this.stats } = openStored(input));
    try {
      const content = openContent(this.stored, glanceBytes);
      this.file = new SourceFile(input.path, content.bytes, content.compressed);
      this.isCut = content.isCut;
      this.isConverted = content.isConverted;
      this.edges = this.readEdges();
    } finally {
      this.release();
    }
  }

  /** What has happened since the last look. After `appended` the new bytes can be read; after the others, none. */
  look(): Change {
    const { stats: before, stored } = this;
    if (!before || !(stored instanceof DiskBytes)) return 'none';
    const now = statOrNull(this.file.path);
    if (!now) return 'gone';
    if (now.ino === before.ino && now.size === before.size && now.mtimeMs === before.mtimeMs) return 'none';
    if (!this.isAppended(now)) return 'rewritten';
    if (!this.file.bytes.isOnDisk) return 'extended';
    this.stats = now;
    stored.size = now.size;
    this.edges = this.readEdges();
    return 'appended';
  }

  /** Whether the file is longer than at the last look, and still starts as it did. */
  isAppended(now = this.stats && statOrNull(this.file.path)): boolean {
    const { stats: before } = this;
    return now?.ino === before?.ino && (now?.size ?? 0) > (before?.size ?? 0) && this.readEdges().equals(this.edges);
  }

  release(): void {
    this.stored.release();
  }

  private readEdges(): Buffer {
    const { stored } = this;
    const tailStart = Math.max(0, stored.size - EDGE_BYTES);
    return Buffer.concat([readRange(stored, 0, EDGE_BYTES), readRange(stored, tailStart, stored.size)]);
  }
}

function withContent<T>(input: Input, glanceBytes: number, use: (content: Content) => T): T {
  const { stored } = openStored(input);
  try {
    return use(openContent(stored, glanceBytes));
  } finally {
    stored.release();
  }
}

/** Opens a file for one look. With `glanceBytes`, a compressed or converted file is known only up to there. */
export function withFile<T>(input: Input, glanceBytes: number, use: (file: SourceFile) => T): T {
  return withContent(input, glanceBytes, ({ bytes, compressed }) => use(new SourceFile(input.path, bytes, compressed)));
}

/** The text of a file, however it was saved, up to `limit` bytes of it. */
export function readText(input: Input, limit: number): { text: string; restBytes: number } {
  return withFile(input, Infinity, (file) => ({
    text: file.text({ start: 0, end: limit }),
    restBytes: Math.max(0, file.bytes.size - limit),
  }));
}

/** The first `length` bytes of a file's text, however it was saved. Empty if it is missing, unreadable or no file. */
export function textAtStart(path: string, length: number): string {
  try {
    return withContent({ path }, 2 * length, ({ bytes, head }) =>
      (length <= head.length ? head : readRange(bytes, 0, length)).toString('utf8', 0, length),
    );
  } catch {
    return '';
  }
}
