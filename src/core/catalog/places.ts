// Where coding agents keep their logs.
import { join } from 'node:path';
import type { Machine } from './views';

export interface Place {
  root: string;
  /** Matches a log's path below the root, written with slashes. Sub-agents' own folders are left out by it. */
  logs: RegExp;
  /** How many folders deep the logs lie at most. */
  depth: number;
  /** True where each folder directly below the root is one project's, so that one look serves all its logs. */
  hasProjectFolders: boolean;
}

const EDITORS = ['Code', 'Code - Insiders', 'VSCodium'];

function editorData({ home, platform, env }: Machine): string {
  if (platform === 'win32') return env.APPDATA || join(home, 'AppData', 'Roaming');
  return platform === 'darwin'
    ? join(home, 'Library', 'Application Support')
    : env.XDG_CONFIG_HOME || join(home, '.config');
}

export function placesOf(machine: Machine): Place[] {
  const { home, env } = machine;
  const moved = (variable: string, ...usual: string[]): string =>
    env[variable]?.replace(/^~(?=$|[/\\])/, () => home) || join(home, ...usual);
  const byProject = (root: string, logs: RegExp, depth: number): Place => ({
    root,
    logs,
    depth,
    hasProjectFolders: true,
  });
  const mixed = (root: string, logs: RegExp, depth: number): Place => ({ root, logs, depth, hasProjectFolders: false });
  const codex = moved('CODEX_HOME', '.codex');
  const rollout = /(?:^|\/)rollout-[^/]+\.jsonl(?:\.zst)?$/;
  return [
    byProject(join(moved('CLAUDE_CONFIG_DIR', '.claude'), 'projects'), /^[^/]+\/(?!agent-)[^/]+\.jsonl$/, 1),
    mixed(join(codex, 'sessions'), rollout, 3),
    mixed(join(codex, 'archived_sessions'), rollout, 3),
    byProject(join(moved('GEMINI_CLI_HOME'), '.gemini', 'tmp'), /^[^/]+\/chats\/[^/]+\.jsonl?$/, 2),
    mixed(join(moved('COPILOT_HOME', '.copilot'), 'session-state'), /^(?:[^/]+\/events|[^/]+)\.jsonl$/, 1),
    byProject(join(moved('PI_CODING_AGENT_DIR', '.pi', 'agent'), 'sessions'), /^[^/]+\/[^/]+\.jsonl$/, 1),
    ...EDITORS.map((editor) => join(editorData(machine), editor, 'User')).flatMap((user) => [
      byProject(join(user, 'workspaceStorage'), /^[^/]+\/chatSessions\/[^/]+\.jsonl?$/, 2),
      mixed(join(user, 'globalStorage', 'emptyWindowChatSessions'), /^[^/]+\.jsonl?$/, 0),
    ]),
  ];
}
