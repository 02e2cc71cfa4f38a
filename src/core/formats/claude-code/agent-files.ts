// Where Claude Code keeps the logs of sub-agents. A trace supplies only ids, and never a path.
import { basename, dirname, join } from 'node:path';
import { decodeJson } from '../../model/body';
import type { Link } from '../../model/trace';
import { isFile, namesIn } from '../../source/disk';
import { valueAt } from '../../source/node';
import { textAtStart } from '../../source/storage';

const SAFE_ID = /^[A-Za-z0-9][\w-]{0,99}$/;
const AGENT_LOG = /^agent-[\w-]+\.jsonl$/;
const AGENT_META = /^agent-([\w-]+)\.meta\.json$/;
const MAX_META_BYTES = 64 * 1024;

function spawningCallId(metaPath: string): string | undefined {
  const callId = valueAt(decodeJson(textAtStart(metaPath, MAX_META_BYTES)), 'toolUseId');
  return typeof callId === 'string' ? callId : undefined;
}

export class AgentFiles {
  private readonly metaRead = new Set<string>();
  private readonly agentByCall = new Map<string, string>();

  constructor(private readonly logPath: string) {}

  logOf({ call, key, sessionId, path }: Link): string | null {
    if (path) return path;
    // The agent's work may be inline in this log.
    const agentId = call?.subAgent ? undefined : (key ?? this.agentOf(call?.callId ?? '', sessionId));
    if (agentId === undefined || !SAFE_ID.test(agentId)) return null;
    const paths = this.folders(sessionId).map((folder) => join(folder, `agent-${agentId}.jsonl`));
    return paths.find(isFile) ?? null;
  }

  /** Until an agent has reported back, only its meta file ties it to its call. */
  private agentOf(callId: string, sessionId: string | undefined): string | undefined {
    for (const folder of this.folders(sessionId)) {
      if (this.agentByCall.has(callId)) break;
      if (basename(folder) !== 'subagents') continue;
      for (const name of namesIn(folder)) {
        const agentId = AGENT_META.exec(name)?.[1];
        const path = join(folder, name);
        const spawnedBy = agentId && !this.metaRead.has(path) && spawningCallId(path);
        if (!agentId || !spawnedBy) continue;
        this.metaRead.add(path);
        this.agentByCall.set(spawnedBy, agentId);
      }
    }
    return this.agentByCall.get(callId);
  }

  workflowLogs(runId: string, sessionId: string | undefined): string[] {
    if (!SAFE_ID.test(runId)) return [];
    return this.folders(sessionId).flatMap((parent) => {
      const folder = join(parent, 'workflows', runId);
      return namesIn(folder).flatMap((name) => (AGENT_LOG.test(name) ? [join(folder, name)] : []));
    });
  }

  /** The session's folder, by the log's name or by its id; then the log's own, as in 2.0 and for an agent's agents. */
  private folders(sessionId: string | undefined): string[] {
    const home = dirname(this.logPath);
    const sessions = new Set([basename(this.logPath).replace(/\..*$/, ''), sessionId ?? '']);
    const named = [...sessions].filter((name) => SAFE_ID.test(name));
    return [...named.map((name) => join(home, name, 'subagents')), home];
  }
}
