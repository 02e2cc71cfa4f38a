// Where Claude Code keeps the logs of sub-agents. A trace supplies only ids, and never a path.
import { basename, dirname, join } from 'node:path';
import { decodeJson, readBody } from '../../model/body';
import { epochMs } from '../../model/clock';
import { readableOf } from '../../model/content';
import type { Call } from '../../model/events';
import type { Link } from '../../model/trace';
import { isFile, namesIn } from '../../source/disk';
import { isObject, valueAt } from '../../source/node';
import { textAtStart } from '../../source/storage';
import { digestOf } from '../shared/digest';

const SAFE_ID = /^[A-Za-z0-9][\w-]{0,99}$/;
const AGENT_LOG = /^agent-[\w-]+\.jsonl$/;
const COMPACTION_LOG = /^agent-acompact-[\w-]+\.jsonl$/;
const MAX_OPENING_BYTES = 64 * 1024;

/** What ties a log to its call before the agent has reported back. */
interface Opening {
  /** From the meta file that newer releases write beside the log. */
  callId: unknown;
  sessionId: unknown;
  taskDigest: string;
  at: number | null;
}

export function isCompactionLog(path: string): boolean {
  return COMPACTION_LOG.test(basename(path));
}

function logsIn(folder: string, pattern = AGENT_LOG): string[] {
  return namesIn(folder).flatMap((name) => (pattern.test(name) ? [join(folder, name)] : []));
}

export class AgentFiles {
  private readonly openings = new Map<string, Opening>();
  /** The call that each log was found for. */
  private readonly callers = new Map<string, Call | null>();

  constructor(private readonly logPath: string) {}

  logOf({ call, key, sessionId, path }: Link): string | null {
    if (path) return path;
    // The agent's work is inline.
    if (call?.subAgent && !call.subAgent.lacksOwnLog) return this.logPath;
    const found = key === null ? call && this.startedBy(call, sessionId) : this.named(key, sessionId);
    if (found) this.callers.set(found, call);
    return found ?? null;
  }

  workflowLogs(runId: string, sessionId: string | undefined): string[] {
    return SAFE_ID.test(runId) ? this.folders(sessionId).flatMap((one) => logsIn(join(one, 'workflows', runId))) : [];
  }

  compactionLogs(sessionId: string | undefined): string[] {
    return this.sessionFolders(sessionId).flatMap((folder) => logsIn(folder, COMPACTION_LOG));
  }

  /** Null while the log has no whole first record. */
  openingOf(path: string): Opening | null {
    const known = this.openings.get(path);
    if (known) return known;
    const meta = decodeJson(textAtStart(path.replace(/jsonl$/, 'meta.json'), MAX_OPENING_BYTES));
    const first = decodeJson(textAtStart(path, MAX_OPENING_BYTES).split('\n', 1)[0]);
    const opening = {
      callId: valueAt(meta, 'toolUseId'),
      sessionId: valueAt(first, 'sessionId'),
      taskDigest: digestOf(readableOf(valueAt(first, 'message', 'content')).text.trim()),
      at: epochMs(valueAt(first, 'timestamp')),
    };
    if (!isObject(first) && opening.callId === undefined) return null;
    this.openings.set(path, opening);
    return opening;
  }

  private named(agentId: string, sessionId: string | undefined): string | undefined {
    const paths = this.folders(sessionId).map((folder) => join(folder, `agent-${agentId}.jsonl`));
    return SAFE_ID.test(agentId) ? paths.find(isFile) : undefined;
  }

  /** The log whose meta file names the call, or else one that opens with the call's prompt while the call ran. */
  private startedBy(call: Call, sessionId: string | undefined): string | undefined {
    const home = dirname(this.logPath);
    // A project's folder may hold thousands of logs, so it is searched only for an agent that still runs.
    const searchesHome = !call.resultRef || basename(home) === 'subagents';
    const paths = (searchesHome ? this.folders(sessionId) : this.sessionFolders(sessionId))
      .flatMap((folder) => logsIn(folder))
      .filter((path) => path !== this.logPath && (this.callers.get(path) ?? call) === call);
    const byMeta = paths.find((path) => this.openingOf(path)?.callId === call.callId);
    const prompt = byMeta || paths.length === 0 ? undefined : valueAt(readBody(call.input), 'prompt');
    if (typeof prompt !== 'string') return byMeta;

    const digest = digestOf(prompt.trim());
    const from = call.at ?? -Infinity;
    const to = call.at !== null && call.durationMs !== null ? call.at + call.durationMs : Infinity;
    return paths.find((path) => {
      const { callId, taskDigest, at, sessionId: session } = this.openingOf(path) ?? {};
      const isInTime = at === null || at === undefined || (at >= from && at <= to);
      return callId === undefined && taskDigest === digest && session === sessionId && isInTime;
    });
  }

  /** By the log's name or by the session's id. */
  private sessionFolders(sessionId: string | undefined): string[] {
    const sessions = new Set([basename(this.logPath).replace(/\..*$/, ''), sessionId ?? '']);
    return [...sessions]
      .filter((name) => SAFE_ID.test(name))
      .map((name) => join(dirname(this.logPath), name, 'subagents'));
  }

  /** The log's own folder is where 2.0 keeps them, and where an agent's agents are. */
  private folders(sessionId: string | undefined): string[] {
    return [...this.sessionFolders(sessionId), dirname(this.logPath)];
  }
}
