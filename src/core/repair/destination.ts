// Where a mended copy goes: never over anything, and whole or not at all.
import { dirname, join, parse } from 'node:path';
import { type Destination, destinationOf, keepDraft, refusing } from '../export/destination';
import { isNamed, isSameFile, openFile, removeFile, statOrNull } from '../source/disk';
import { unpackedName } from '../source/file-names';
import { Refusal } from '../source/refusal';

/** A free path beside the original. `name` is one that its agent needs. */
export function pathBeside(original: string, name: string | null): string {
  if (name !== null) return join(dirname(original), name);
  const { dir, name: stem, ext } = parse(unpackedName(original));
  for (let number = 1; ; number++) {
    const path = join(dir, `${stem}.repaired${number > 1 ? `-${number}` : ''}${ext}`);
    if (!isNamed(path)) return path;
  }
}

/** An empty file may be replaced, as scripts make one to reserve a name. */
function requireFree(name: string, original: string): void {
  if (isSameFile(name, original)) throw new Refusal(`${name} is the trace itself, which is never overwritten.`);
  const stats = statOrNull(name);
  if (stats ? stats.isFile() && stats.size > 0 : isNamed(name))
    throw new Refusal(`${name} exists already, and a repair overwrites nothing. Name a new file.`);
}

/** The copy is as private as the original. */
export function copyDestination(name: string, original: string): Destination {
  requireFree(name, original);
  const mode = statOrNull(original)?.mode;
  return { ...destinationOf(name), mode: mode && mode | 0o600 };
}

/** Takes the name first, as a rename would replace a session that has begun there since the work started. */
export async function keepCopy(destination: Destination, original: string): Promise<void> {
  if (destination.draft === null) return;
  requireFree(destination.path, original);
  if (isNamed(destination.path)) return keepDraft(destination);
  await (await openFile(destination.path, 'wx').catch(refusing(destination))).close();
  await keepDraft(destination).catch((error: unknown) => {
    removeFile(destination.path);
    throw error;
  });
}
