import { oneLine } from '../../display/text';
import type { Builder } from '../../model/builder';
import { epochMs } from '../../model/clock';
import type { Round } from '../../model/events';
import { isObject, type Node, valueAt } from '../../source/node';
import type { Format, RecordReader } from '../format';
import { endInFailure } from '../shared/failure';
import { describeSession } from '../shared/session-facts';
import { readEnding, reasonOf } from './endings';
import { readPart } from './parts';
import { spendOf } from './usage';

const PART_EVENTS = new Set<unknown>(['step_start', 'text', 'reasoning', 'tool_use', 'step_finish']);

class RunReader implements RecordReader {
  /** The step that has not finished. */
  private round: Round | null = null;

  constructor(private readonly builder: Builder) {
    builder.trace.usageNotes.add(
      'The sum of the steps, with reasoning counted as output. A cost of 0 counts as not recorded.',
    );
  }

  record(event: Node): void {
    const { builder } = this;
    const [type, part, error] = [event.at('type').string, event.at('part'), event.at('error')];
    const at = (builder.clock.now = epochMs(event.at('timestamp').value));
    if (builder.trace.sections.length === 0) describeSession(builder.trace, event, { sessionID: 'Session' });
    if (type === 'error') {
      if (this.round) readEnding(builder, this.round, event.at('reason'), error, true);
      else endInFailure(builder, 'request', event, 'API error', reasonOf(error));
      this.round = null;
    } else if (!PART_EVENTS.has(type)) builder.unknown(event, oneLine(type ?? 'Record without a type', 60));
    else if (type === 'step_start') this.start(event);
    else if (type === 'step_finish') this.finishStep(this.round ?? this.start(event), event, at);
    else readPart(builder, part, this.round ?? this.start(event));
  }

  private start(event: Node): Round {
    const round = (this.round = this.builder.round(event));
    this.builder.turn.movedOn(round);
    this.builder.turn.working();
    return round;
  }

  private finishStep(round: Round, event: Node, at: number | null): void {
    const { builder } = this;
    const part = event.at('part');
    round.alsoAt(event.ref());
    builder.setUsage(round, spendOf(builder, part, true));
    const end = round.calls[0]?.at ?? at;
    if (round.at !== null && end !== null) builder.clock.time(round, { durationMs: end - round.at, basis: 'elapsed' });
    builder.clock.markWork(at);
    readEnding(builder, round, part.at('reason'), part.at('error'), round.calls.length === 0);
    this.round = null;
  }
}

function isRunEvent(record: unknown): boolean {
  if (!isObject(record) || typeof record.sessionID !== 'string') return false;
  if (record.type === 'error') return record.sessionID.startsWith('ses_') && isObject(record.error);
  return PART_EVENTS.has(record.type) && valueAt(record, 'part', 'type') !== undefined;
}

/** What `opencode run --format json` prints: the parts of an export, one a line. */
export const opencodeRun: Format = {
  id: 'opencode-run',
  label: 'OpenCode run',
  traits: { cacheAccounting: 'separate', epochClock: true },
  recognise: ({ records }) => records.some(isRunEvent),
  readRecords: ({ builder }) => new RunReader(builder),
};
