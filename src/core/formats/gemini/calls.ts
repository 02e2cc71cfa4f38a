import * as z from 'zod';
import { oneLine, tailOf } from '../../display/text';
import { readBody } from '../../model/body';
import type { Builder } from '../../model/builder';
import { epochMs } from '../../model/clock';
import { alsoAt, amend, type Call, type Round } from '../../model/events';
import type { CallStatus } from '../../model/values';
import type { Node } from '../../source/node';
import { validateOrShow } from '../shared/validate';
import { AS, openingText } from './parts';

const callSchema = z.object({ id: z.string(), name: z.string() });
/** The lines that the shell tool adds after what the command printed. */
const EXIT_TRAILER = /(?:^|\n)Exit Code: (-?\d+)(?:\n(?:Signal|Background PIDs|Process Group PGID): .*)*\s*$/;

function outcomeOf(name: string, status: unknown, text: string): { status: CallStatus; badge?: string } | null {
  if (status === 'error') return { status: /^Tool execution[^\n]*denied/.test(text) ? 'denied' : 'error' };
  if (status === 'cancelled') {
    return { status: 'denied', badge: /^[^\n]*(?:denied|did not allow)/.test(text) ? undefined : 'cancelled' };
  }
  if (status !== 'success') return text ? { status: 'unknown' } : null;
  // A command that fails is still a success of the tool.
  const code = name === 'run_shell_command' ? Number(EXIT_TRAILER.exec(tailOf(text, 500))?.[1] ?? 0) : 0;
  return code === 0 ? { status: 'ok' } : { status: 'error', badge: `exit ${code}` };
}

/** A call holds its own result, and is written again whenever its message is. */
export class Calls {
  sessionId = '';
  private readonly linked = new Set<string>();

  constructor(
    private readonly builder: Builder,
    private readonly path: string,
  ) {
    builder.pairBy({ uniqueIds: true });
  }

  read(entries: Node[], round: Round, alreadyRead: number): void {
    const { builder } = this;
    for (const [index, entry] of entries.entries()) {
      const known = builder.findCall(entry.at('id').string);
      if (index < alreadyRead && !known) continue;
      if (known && (index < alreadyRead || this.isCopy(known, entry))) {
        alsoAt(known, entry.ref());
        this.settle(known, entry);
        continue;
      }
      const name = validateOrShow(builder, entry, callSchema, 'tool call')?.name;
      if (name === undefined) continue;
      this.settle(builder.call(entry, { id: entry.at('id'), name, input: entry.at('args'), round }), entry);
    }
  }

  /** Newer versions write each result again, as a part of a user message. */
  echo(response: Node): void {
    const { builder } = this;
    const id = response.at('id');
    const call = builder.findCall(id.string);
    if (call?.resultRef) alsoAt(call, response.ref());
    else if (!call && (!id.string || builder.current?.calls.length)) builder.note(response, 'Tool result, as sent');
    else {
      const error = response.at('response', 'error');
      const output = error.exists ? error : response.at('response', 'output');
      builder.result(response, id, { status: error.exists ? 'error' : 'ok', output });
    }
  }

  private isCopy(call: Call, entry: Node): boolean {
    return JSON.stringify(readBody(call.input)) === JSON.stringify(entry.at('args').value);
  }

  private settle(call: Call, entry: Node): void {
    const { builder } = this;
    this.link(call, entry);
    if (call.resultRef && call.status !== 'unknown') return;
    const [result, display] = [entry.at('result'), entry.at('resultDisplay')];
    const output = result.exists ? result.via(AS.resultParts) : display.string ? display : null;
    const outcome = outcomeOf(call.name, entry.at('status').value, openingText(output?.value));
    if (!outcome) return;

    // A call's own timestamp is the end of its batch; the only start is its message's.
    const { now } = builder.clock;
    builder.clock.now = epochMs(entry.at('timestamp').value);
    builder.finish(call, result.exists ? result : entry, { status: outcome.status, output });
    builder.clock.now = now;
    if (outcome.badge) amend(call, { badge: outcome.badge });
  }

  private link(call: Call, entry: Node): void {
    const { builder, sessionId } = this;
    const agentId = entry.at('agentId').string ?? '';
    if (!agentId || this.linked.has(agentId)) return;
    this.linked.add(agentId);
    const name = entry.at('resultDisplay', 'agentName').string ?? entry.at('args', 'agent_name').string ?? call.name;
    builder.link({ call, name: oneLine(name, 60), from: this.path, key: agentId, sessionId });
  }
}
