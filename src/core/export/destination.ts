// Where an export goes: never over a trace, and whole or not at all.
import { randomBytes } from 'node:crypto';
import { type BigIntStats, fstatSync, realpathSync, rmSync, statSync } from 'node:fs';
import { open, rename } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { causeOf, Refusal } from '../source/refusal';

const CAUSES: Record<string, string> = {
  ENOENT: 'Its folder does not exist.',
  ENOTDIR: 'Its folder does not exist.',
  EACCES: 'Permission denied.',
  EPERM: 'Permission denied.',
  EROFS: 'The file system is read-only.',
  ENOSPC: 'The disk is full.',
};

/** A path, or an open descriptor such as standard output. */
export type FileName = string | number;

/** Chosen before the work starts, so that whoever stops the work can remove the draft. */
export interface Destination {
  /** As the user gave it. */
  name: string;
  /** With links followed, so that a link stays one. */
  path: string;
  /** Written first, and renamed when it is whole. Null for a device or a pipe, which can't be replaced. */
  draft: string | null;
}

function statOf(file: FileName): BigIntStats | undefined {
  try {
    return typeof file === 'number' ? fstatSync(file, { bigint: true }) : statSync(file, { bigint: true });
  } catch {
    return undefined;
  }
}

export function isStoredFile(file: FileName): boolean {
  return statOf(file)?.isFile() ?? false;
}

/** Tells by the file and not by its name, which links, case and `..` can spell in many ways. */
export function isAmong(file: FileName, others: readonly FileName[]): boolean {
  const stats = statOf(file);
  if (!stats?.isFile()) return false;
  const realPathOf = (name: FileName): FileName => (typeof name === 'number' ? name : realpathSync.native(name));
  return others.some((other) => {
    const otherStats = statOf(other);
    if (otherStats?.dev !== stats.dev || otherStats.ino !== stats.ino) return false;
    // Some network drives give every file the inode 0.
    return stats.ino !== 0n || realPathOf(file) === realPathOf(other);
  });
}

export function destinationOf(name: string): Destination {
  const stats = statOf(name);
  if (stats?.isDirectory() || /[/\\]$|^$/.test(name))
    throw new Refusal(`${name}: This is a folder; name a file to write.`);
  if (stats && !stats.isFile()) return { name, path: name, draft: null };
  const path = stats ? realpathSync.native(name) : resolve(name);
  return { name, path, draft: join(dirname(path), `.agent-trace-${randomBytes(6).toString('hex')}.partial`) };
}

export function discardDraft({ draft }: Destination): void {
  if (draft !== null && isStoredFile(draft)) rmSync(draft, { force: true });
}

export async function writeWhole(destination: Destination, chunks: AsyncIterable<string>): Promise<void> {
  const { name, path, draft } = destination;
  const refuse = (error: NodeJS.ErrnoException): never => {
    throw new Refusal(`${name} can't be written. ${CAUSES[error.code ?? ''] ?? causeOf(error)}`);
  };
  // A file that was private stays so when it is replaced.
  const mode = Number(statOf(path)?.mode ?? 0o666) & 0o777;
  const file = await open(draft ?? path, draft === null ? 'w' : 'wx', mode).catch(refuse);
  try {
    try {
      for await (const chunk of chunks) await file.writeFile(chunk).catch(refuse);
    } finally {
      await file.close().catch(refuse);
    }
    if (draft !== null) await rename(draft, path).catch(refuse);
  } finally {
    discardDraft(destination);
  }
}
