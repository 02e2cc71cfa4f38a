import { oneLine } from '../display/text';
import { Builder } from '../model/builder';
import { epochMs } from '../model/clock';
import { runAtOnce } from '../slices';
import { documentOf, type JsonDocument } from '../source/document';
import { isObject, type Node, valueAt } from '../source/node';
import { Dialogue } from './dialects/dialogue';
import { member, Parts, readUsage } from './dialects/gemini/parts';
import type { Format, RecordReader } from './format';
import { wholeRecord } from './shared/nodes';
import { addSection, factOf } from './shared/sections';

const SESSION_FIELDS = { id: 'Session', appName: 'App', userId: 'User' };

function isEvent(value: unknown): boolean {
  if (!isObject(value) || typeof value.author !== 'string') return false;
  const hasBody = Array.isArray(valueAt(value.content, 'parts')) || isObject(value.actions);
  return hasBody && typeof (value.invocation_id ?? value.invocationId) === 'string';
}

interface Branch {
  dialogue: Dialogue;
  parts: Parts;
}

class Events implements RecordReader {
  /** Agents that run in parallel have a branch each, and don't wait for each other's calls. */
  private readonly branches = new Map<string, Branch>();

  constructor(private readonly builder: Builder) {}

  record(record: Node): void {
    const author = record.at('author').string;
    if (author !== undefined) this.readEvent(record, author);
    else if (Array.isArray(record.at('events').value)) runAtOnce(this.readSession(documentOf(record)));
    else if (record.at('error').exists) this.branchOf(record).dialogue.fail(record, record.at('error'));
    else if (record.exists) this.builder.unknown(record, 'Record');
  }

  *readSession(session: JsonDocument): Iterable<void> {
    const facts = Object.entries(SESSION_FIELDS).flatMap(([key, label]) => factOf(label, member(session, key).value));
    addSection(this.builder.trace, 'Session', facts);
    for (const event of session.items('events')) yield this.record(event);
  }

  private branchOf(event: Node): Branch {
    const answered = member(event.at('content', 'parts', 0), 'functionResponse').at('id').string;
    // The client's answer to a long-running call names no branch.
    const owner =
      answered && [...this.branches.values()].findLast(({ dialogue }) => dialogue.builder.findCall(answered));
    const name = event.at('branch').string ?? '';
    const known = owner || this.branches.get(name);
    if (known) return known;
    const dialogue = new Dialogue(new Builder(this.builder.trace, this.builder.thread), false);
    dialogue.expectResults();
    const branch = { dialogue, parts: new Parts(dialogue) };
    this.branches.set(name, branch);
    return branch;
  }

  private readEvent(event: Node, author: string): void {
    const { dialogue, parts } = this.branchOf(event);
    const { builder } = dialogue;
    const [content, actions, error] = [event.at('content'), event.at('actions'), member(event, 'errorCode')];
    builder.clock.now = epochMs(event.at('timestamp').value);
    // A live capture repeats these in a final event.
    if (event.at('partial').value === true) return void builder.note(event, 'Fragment', content.at('parts'));

    const hasResults = content
      .at('parts')
      .items()
      .some((part) => member(part, 'functionResponse').exists);
    const usage = member(event, 'usageMetadata');
    if (author === 'user' || hasResults) {
      parts.read(content, null);
      builder.turn.working();
    } else if (content.at('parts', 0).exists || usage.exists) {
      const round = dialogue.response(event, member(event, 'modelVersion').string, false);
      parts.read(content, oneLine(author, 60));
      builder.setUsage(round, readUsage(builder, usage));
      if (!error.exists || error.value === 'MAX_TOKENS')
        dialogue.stop(error.exists ? error : member(event, 'finishReason'));
      const lasting = member(event, 'longRunningToolIds')
        .items()
        .map(({ string }) => string);
      builder.turn.resultsNotRecorded(round.calls.filter(({ callId }) => lasting.includes(callId ?? '')));
    } else if (!error.exists) builder.note(event, member(actions, 'compaction').exists ? 'Compaction' : 'State change');

    if (error.exists && error.value !== 'MAX_TOKENS') dialogue.fail(error, member(event, 'errorMessage'), error.string);
    const target = member(actions, 'transferToAgent');
    if (target.string) builder.marker(target, 'info', `Handed over to ${oneLine(target.string, 60)}`);
    if (event.at('interrupted').value === true) {
      builder.marker(event.at('interrupted'), 'interruption', 'Interrupted');
      builder.turn.ended('interrupted');
    }
  }
}

/** A session of Google's Agent Development Kit, or the events that its runner yields. */
export const adk: Format = {
  id: 'adk',
  label: 'Google ADK session',
  traits: { cacheAccounting: 'included', epochClock: true },
  recognise: ({ records }) => records.some((record) => isEvent(record) || isEvent(valueAt(record, 'events', 0))),
  *readDocument(document, { builder }) {
    const events = new Events(builder);
    if (document.count('events') === null) events.record(wholeRecord(document));
    else yield* events.readSession(document);
  },
  readRecords: ({ builder }) => new Events(builder),
};
