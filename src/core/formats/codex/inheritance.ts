import { epochMs } from '../../model/clock';
import type { Node } from '../../source/node';
import { createdAt } from './header';

/** A copy is written in one burst, so a longer pause is the fork's own life. */
const BURST_GAP_MS = 1500;

/** Tells a fork's copy of its parent's history, which is restamped and so looks new, from its own work. */
export class Inheritance {
  readonly threadId: string | undefined;
  private readonly forkedAt: number | null;
  private readonly firstOwnOrdinal: number | undefined;
  private readonly isFork: boolean;
  private stage: 'opening' | 'copy' | 'own' = 'opening';
  private hasDatedTurns = false;
  private position = 0;
  private previousAt: number | null = null;

  constructor(header: Node) {
    this.threadId = header.at('id').string;
    this.forkedAt = epochMs(header.at('timestamp').value);
    this.firstOwnOrdinal = header.at('subagent_history_start_ordinal').number;
    this.isFork = header.at('forked_from_id').exists;
  }

  /** Takes each record after the header, in turn. */
  covers(record: Node, at: number | null): boolean {
    if (this.stage === 'own') return false;
    this.position++;
    const payload = record.at('payload');
    const isBefore = this.firstOwnOrdinal === undefined ? this.turnIsBefore(payload) : null;

    if (this.firstOwnOrdinal !== undefined) {
      this.stage = (record.at('ordinal').number ?? this.position) < this.firstOwnOrdinal ? 'copy' : 'own';
    } else if (isBefore !== null) {
      this.hasDatedTurns = true;
      this.stage = isBefore && (this.isFork || this.stage === 'copy') ? 'copy' : 'own';
    } else if (this.stage === 'opening') {
      if (record.at('type').value === 'session_meta' && payload.at('id').string !== this.threadId) this.stage = 'copy';
      else if (payload.at('type').value === 'token_count') this.stage = 'own';
    } else if (!this.hasDatedTurns && at !== null && at - (this.previousAt ?? at) > BURST_GAP_MS) this.stage = 'own';

    this.previousAt = at;
    return this.stage === 'copy';
  }

  /** Whether this starts a turn that began before the fork; null if it is no start, or doesn't say. */
  private turnIsBefore(payload: Node): boolean | null {
    const type = payload.at('type').value;
    if (type !== 'task_started' && type !== 'turn_started') return null;
    const second = payload.at('started_at').number;
    const lead = second === undefined || this.forkedAt === null ? null : Math.floor(this.forkedAt / 1000) - second;
    if (lead) return lead > 0;

    // Within one second, or with no `started_at`, the ids decide.
    const turnAt = createdAt(payload.at('turn_id').value);
    const threadAt = createdAt(this.threadId) ?? this.forkedAt;
    if (turnAt !== null && threadAt !== null) return turnAt < threadAt;
    return lead === null ? null : false;
  }
}
