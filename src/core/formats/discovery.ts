// How a format says where its producer keeps logs. The catalog does the looking.
import { join } from 'node:path';
import type { Head } from '../source/head';

/** Where the agents keep their logs depends on these. */
export interface Machine {
  home: string;
  platform: string;
  env: Record<string, string | undefined>;
}

export interface LogFolder {
  root: string;
  /** Matches a log's path below the root, written with slashes. Sub-agents' own folders are left out by it. */
  logs: RegExp;
  /** How many folders deep the logs lie at most. */
  depth: number;
  /** Each folder directly below the root is one project's, so one look serves all its logs. */
  isByProject?: boolean;
}

export interface Discovery {
  folders(machine: Machine): LogFolder[];
  /** The project that one of the folders below a root is for, if a note beside its logs says. It may throw. */
  projectOf?(folder: string, openProjects: string[]): string | undefined;
  /** Captures the working folder, as JSON spells it, in the opening text of a log. By default, the first "cwd". */
  workingFolder?: RegExp;
  /** The names of files that tell of one and the same run when they lie in one folder. */
  twinLogs?: string[];
  /** Such a log is not listed, since it is shown inside the run that started it. */
  isSubAgentLog?(head: Head): boolean;
}

/** An id from a trace becomes part of a path only if it fits this, so that it can't lead out of the folder. */
export const PLAIN_ID = /^[\w-]{1,128}$/;

/** The folder that a variable names, or else the usual one below the home folder. */
export function homeFolder({ home, env }: Machine, variable: string, ...usual: string[]): string {
  return env[variable]?.replace(/^~(?=$|[/\\])/, () => home) || join(home, ...usual);
}

function editorData({ home, platform, env }: Machine): string {
  if (platform === 'win32') return env.APPDATA || join(home, 'AppData', 'Roaming');
  if (platform === 'darwin') return join(home, 'Library', 'Application Support');
  return env.XDG_CONFIG_HOME || join(home, '.config');
}

/** The `User` folders of VS Code and its builds, where chats and extensions' data lie. */
export function editorFolders(machine: Machine): string[] {
  return ['Code', 'Code - Insiders', 'VSCodium'].map((editor) => join(editorData(machine), editor, 'User'));
}
