import * as z from 'zod';
import { oneLine } from '../../display/text';
import { readBody } from '../../model/body';
import type { Builder } from '../../model/builder';
import { epochMs } from '../../model/clock';
import type { Call, Round } from '../../model/events';
import { type FileChange, recordChanges } from '../../model/file-changes';
import { decoders } from '../../source/decoders';
import { type Node, stringAt, valueAt } from '../../source/node';
import { endCall } from '../shared/call-ends';
import { validateOrShow } from '../shared/validate';
import { callEndOf } from './outcomes';
import { AS, openingText, resultsIn } from './parts';

const REPORT = decoders('gemini.calls', { changesOf });

/** The tools that edit and write show both sides of their file. A new one's original is null, or empty with a flag. */
function changesOf(display: unknown): FileChange[] {
  const isNew = valueAt(display, 'isNewFile') === true || valueAt(display, 'originalContent') === null;
  const [path = '', before, after] = ['filePath', 'originalContent', 'newContent'].map((key) => stringAt(display, key));
  return [{ kind: isNew ? 'add' : 'update', path, before, after }];
}

const callSchema = z.object({ id: z.string(), name: z.string() });
/** What the CLI itself sends as the result of a call that a crash or an abort left open. */
const LOST_RESULT = 'Response was lost or interrupted.';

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
        known.alsoAt(entry.ref());
        this.settle(known, entry);
        continue;
      }
      const name = validateOrShow(builder, entry, callSchema, 'tool call')?.name;
      if (name === undefined) continue;
      this.settle(builder.call(entry, { id: entry.at('id'), name, input: entry.at('args'), round }), entry);
    }
  }

  /** Newer versions write each result again, as a part of a user message. */
  echo(part: Node): void {
    const { builder } = this;
    const response = part.at('functionResponse');
    const [id, error] = [response.at('id'), response.at('response', 'error')];
    const call = builder.findCall(id.string);
    if (call?.resultRef) call.alsoAt(response.ref());
    else if (error.value === LOST_RESULT || (!call && (!id.string || builder.current?.calls.length))) {
      if (call) builder.turn.callsDropped([call]);
      builder.note(response, 'Tool result, as sent');
    } else {
      const output = part.via(AS.resultParts);
      const end = callEndOf(call?.name ?? '', error.exists ? 'error' : 'success', openingText(output.value));
      endCall(builder, id, response, { status: 'unknown', ...end, output });
    }
  }

  private isCopy(call: Call, entry: Node): boolean {
    return JSON.stringify(readBody(call.input)) === JSON.stringify(entry.at('args').value);
  }

  private settle(call: Call, entry: Node): void {
    const { builder } = this;
    this.link(call, entry);
    if (call.resultRef && call.status !== 'unknown') return;
    // Once the history was written anew, each call of a batch holds the results of all.
    const batch = resultsIn(entry.at('result'));
    const own = batch.length > 1 && batch.find((part) => part.at('functionResponse', 'id').value === call.callId);
    const [result, display] = [own || entry.at('result'), entry.at('resultDisplay')];
    const output = result.exists ? result.via(AS.resultParts) : display.string ? display : null;
    const end = callEndOf(call.name, entry.at('status').value, openingText(output?.value));
    if (!end) return;

    // A call's own timestamp is the end of its batch; the only start is its message's.
    const { now } = builder.clock;
    builder.clock.now = epochMs(entry.at('timestamp').value);
    endCall(builder, call, result.exists ? result : entry, { ...end, output });
    builder.clock.now = now;
    if (display.at('newContent').exists) recordChanges(call, display.refVia(REPORT.changesOf));
  }

  private link(call: Call, entry: Node): void {
    const { builder, sessionId } = this;
    const agentId = entry.at('agentId').string ?? '';
    // Older chats name the agent, but not its file.
    if (!agentId && entry.at('resultDisplay', 'agentName').exists) builder.lacksLogOf(call);
    else builder.thread.missingLogs.delete(call);
    if (!agentId || this.linked.has(agentId)) return;
    this.linked.add(agentId);
    const name = entry.at('resultDisplay', 'agentName').string ?? entry.at('args', 'agent_name').string ?? call.name;
    builder.link({ call, name: oneLine(name, 60), from: this.path, key: agentId, sessionId });
  }
}
