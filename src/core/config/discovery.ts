// Apart from the reading, so that the editor can look for a config without loading the rules.
import { dirname, join, resolve } from 'node:path';
import { isNamed } from '../source/disk';

export const CONFIG_NAME = '.agent-trace.json';

/** The nearest config in the trace's folder or above, else the one in the workspace root. */
export function findConfig(tracePath: string, workspaceRoot?: string): string | null {
  const folders: string[] = [];
  for (let folder = dirname(resolve(tracePath)); folder !== folders.at(-1); folder = dirname(folder))
    folders.push(folder);
  if (workspaceRoot !== undefined) folders.push(resolve(workspaceRoot));
  return folders.map((folder) => join(folder, CONFIG_NAME)).find(isNamed) ?? null;
}
