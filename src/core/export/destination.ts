// Where an export goes: never over a trace, and whole or not at all.
import { randomBytes } from 'node:crypto';
import { dirname, join, resolve } from 'node:path';
import { openFile, realPath, removeFile, rename, statOrNull } from '../source/disk';
import { causeOf, Refusal } from '../source/refusal';

const CAUSES: Record<string, string> = {
  ENOENT: 'Its folder does not exist.',
  ENOTDIR: 'Its folder does not exist.',
  EACCES: 'Permission denied.',
  EPERM: 'Permission denied.',
  EROFS: 'The file system is read-only.',
  ENOSPC: 'The disk is full.',
};

const OPEN_DESCRIPTOR = /^\/(?:dev\/std|dev\/fd\/|proc\/[\w-]+\/fd\/)/;

/** Chosen before the work starts, so that whoever stops the work can remove the draft. */
export interface Destination {
  /** As the user gave it. */
  name: string;
  /** With links followed, so that a link stays one. */
  path: string;
  /** Written first, and renamed when it is whole. Null for a device, a pipe or an open descriptor, which is only added to. */
  draft: string | null;
  /** The permissions of a new file. */
  mode?: number;
}

export function destinationOf(name: string): Destination {
  const stats = statOrNull(name);
  if (stats?.isDirectory() || /[/\\]$|^$/.test(name))
    throw new Refusal(`${name}: This is a folder; name a file to write.`);
  if (stats && (!stats.isFile() || OPEN_DESCRIPTOR.test(resolve(name)))) return { name, path: name, draft: null };
  const path = stats ? realPath(name) : resolve(name);
  return { name, path, draft: join(dirname(path), `.agent-trace-${randomBytes(6).toString('hex')}.partial`) };
}

export function discardDraft({ draft }: Destination): void {
  if (draft !== null) removeFile(draft);
}

export function refusing({ name }: Destination): (error: NodeJS.ErrnoException) => never {
  return (error) => {
    throw new Refusal(`${name} can't be written. ${CAUSES[error.code ?? ''] ?? causeOf(error)}`);
  };
}

/** Leaves the target as it is, until `keepDraft`. */
export async function writeDraft(
  destination: Destination,
  chunks: AsyncIterable<string> | Iterable<Buffer>,
): Promise<void> {
  const { path, draft } = destination;
  const refuse = refusing(destination);
  // A file that was private stays so when it is replaced.
  const mode = (destination.mode ?? statOrNull(path)?.mode ?? 0o666) & 0o777;
  const file = await openFile(draft ?? path, draft === null ? 'a' : 'wx', mode).catch(refuse);
  try {
    for await (const chunk of chunks) await file.writeFile(chunk).catch(refuse);
  } finally {
    await file.close().catch(refuse);
  }
}

export async function keepDraft(destination: Destination): Promise<void> {
  if (destination.draft !== null) await rename(destination.draft, destination.path).catch(refusing(destination));
}

export async function writeWhole(destination: Destination, chunks: AsyncIterable<string>): Promise<void> {
  try {
    await writeDraft(destination, chunks);
    await keepDraft(destination);
  } finally {
    discardDraft(destination);
  }
}
