// Which folder an agent worked in. Thousands of logs are asked this, so it is found without parsing them.
import type { Discovery } from '../formats/discovery';
import { textAtStart } from '../source/storage';

/** Most logs say it in their first line, and some only after the first prompt. */
const FIRST_LOOK_BYTES = 2048;
const SECOND_LOOK_BYTES = 64 * 1024;
const CWD_FIELD = /"cwd"\s*:\s*"((?:[^"\\]|\\.)+)"/;

/** A damaged log or note names no folder. */
function orNull(find: () => string | undefined): string | null {
  try {
    return find() || null;
  } catch {
    return null;
  }
}

export function workingFolderIn(log: string, { workingFolder = CWD_FIELD }: Discovery): string | null {
  const match =
    workingFolder.exec(textAtStart(log, FIRST_LOOK_BYTES)) ?? workingFolder.exec(textAtStart(log, SECOND_LOOK_BYTES));
  return match && orNull(() => String(JSON.parse(`"${match.slice(1).join('')}"`)));
}

export function projectNamedBy(folder: string, discovery: Discovery, openProjects: string[]): string | null {
  return orNull(() => discovery.projectOf?.(folder, openProjects));
}
