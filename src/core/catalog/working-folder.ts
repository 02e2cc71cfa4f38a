// Which folder an agent worked in. Thousands of logs are asked this, so it is found without parsing them.
import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { readRange } from '../source/bytes';
import { DiskBytes } from '../source/disk';
import { StoredFile } from '../source/storage';

/** Codex, Copilot and pi say it in their first line; Claude Code only after the first prompt. */
const FIRST_LOOK_BYTES = 2048;
const SECOND_LOOK_BYTES = 64 * 1024;
/** The oldest Codex logs have it only inside their opening message. */
const WORKING_FOLDER = /"cwd"\s*:\s*"((?:[^"\\]|\\.)+)"|<cwd>((?:[^"\\<]|\\.)+)<\/cwd>/;

function textAtStart(path: string, length: number): string {
  const bytes = path.endsWith('.zst') ? new StoredFile({ path }, 16 * length).file.bytes : new DiskBytes(path, length);
  try {
    return readRange(bytes, 0, length).toString();
  } finally {
    bytes.release();
  }
}

function orNull(find: () => string | undefined): string | null {
  try {
    return find() || null;
  } catch {
    return null;
  }
}

export function workingFolderIn(log: string): string | null {
  return orNull(() => {
    const match =
      WORKING_FOLDER.exec(textAtStart(log, FIRST_LOOK_BYTES)) ??
      WORKING_FOLDER.exec(textAtStart(log, SECOND_LOOK_BYTES));
    return match ? String(JSON.parse(`"${match[1] ?? match[2] ?? ''}"`)) : undefined;
  });
}

function noteIn(folder: string, name: string): string {
  const path = join(folder, name);
  // Opening a pipe would wait for ever.
  return statSync(path).isFile() ? textAtStart(path, FIRST_LOOK_BYTES) : '';
}

/** Gemini CLI and VS Code note the project beside its logs. Older Gemini folders are named by its hash. */
export function projectNamedBy(folder: string, known: string[]): string | null {
  const fromEditor = (): string | undefined => {
    const uri = /"folder"\s*:\s*"(file:[^"]+)"/.exec(noteIn(folder, 'workspace.json'))?.[1];
    return uri && fileURLToPath(uri);
  };
  const isHashOf = (path: string): boolean => createHash('sha256').update(path).digest('hex') === basename(folder);
  return orNull(() => noteIn(folder, '.project_root').trim()) ?? orNull(fromEditor) ?? known.find(isHashOf) ?? null;
}
