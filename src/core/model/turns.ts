import type { Node } from '../source/node';
import { type Call, type Round, type Thread, type TraceEvent } from './events';
import type { Facts } from './facts';
import type { Pairing } from './pairing';
import type { RoundStatus, StopReason, TraceStatus } from './values';

/** How a turn ends. */
export type Ending = 'completed' | 'failed' | 'interrupted';

const ROUND_STATUS: Partial<Record<StopReason, RoundStatus>> = {
  failed: 'failed',
  interrupted: 'interrupted',
  retried: 'retried',
  'cut-off': 'cut-off',
};

/** The course of one conversation. Only these verbs change its status, or that of its rounds and waiting calls. */
export class Turns {
  constructor(
    private readonly thread: Thread,
    private readonly pairing: Pairing,
    private readonly facts: Facts,
  ) {}

  get hasOpenCalls(): boolean {
    return this.pairing.hasOpenCalls;
  }

  /** The agent has more to do. */
  working(): void {
    this.thread.status = 'running';
  }

  /** The person spoke, so the agent stopped waiting for results, and has more to do. */
  personSpoke(prompt: TraceEvent): void {
    this.movedOn(prompt);
    this.working();
  }

  /** The conversation goes on with `event`, so the calls that are still open have been passed over. */
  movedOn(event: TraceEvent, excuse: 'compaction' | null = null): void {
    this.pairing.moveOn(event, excuse);
  }

  /**
   * `token` is the stop reason as the file gives it. The calls of a response that was not completed never ran, unless a
   * result says otherwise. One that failed or was interrupted leaves the run so, until more happens.
   */
  responseEnded(round: Round, reason: StopReason, token?: Node, event: TraceEvent = round): void {
    const { facts } = this;
    if (token) facts.saw.stop(round, reason, token, event);
    round.status = ROUND_STATUS[reason] ?? 'completed';
    facts.openStreams.delete(round);
    if (reason === 'failed' || reason === 'cut-off') facts.failedRounds.add(round);
    else facts.failedRounds.delete(round);
    if (round.status !== 'completed') this.callsNeverRan(round.calls);
    if (reason === 'failed' || reason === 'interrupted') this.thread.status = reason;
  }

  /** A streamed response that had ended, as far as the file told, has more to come. */
  responseGoesOn(round: Round): void {
    round.status = 'open';
    this.facts.openStreams.add(round);
    this.thread.status = 'unknown';
  }

  /** The model has had its say: the turn is over if that was an answer, rather than a call. */
  responded(isAnswer: boolean): void {
    this.thread.status = isAnswer ? 'completed' : 'running';
  }

  /** A turn that failed or was interrupted explains the calls that it leaves open. */
  ended(ending: Ending): void {
    if (ending !== 'completed') this.callsDropped();
    this.thread.status = ending;
  }

  /** The caller's log tells how a sub-agent ended, unless its own has said so. */
  subAgentEnded({ subAgent }: Call, ending: Ending): void {
    if (subAgent?.status === 'running') subAgent.status = ending;
  }

  /** An abort that is logged after the conversation moved on explains the calls that were last passed over. */
  abortedEarlier(): void {
    this.pairing.excuseByAbort();
  }

  /** The file says how the run stands, or with `unknown`, can't say. */
  stated(status: TraceStatus): void {
    this.thread.status = status;
  }

  /** The context now starts at `keptFrom`, so results for earlier calls are orphans. */
  compacted(marker: TraceEvent, keptFrom?: TraceEvent): void {
    this.pairing.compact(marker, keptFrom);
  }

  /** Open calls, by default all, get no result through no fault of the harness. A late result still pairs. */
  callsDropped(calls?: Iterable<Call>): void {
    this.pairing.abandon('unanswered', calls);
  }

  /** Calls that were read from a response, which holds no results, have been sent back and must now get theirs. */
  resultsDue(calls: Iterable<Call>): void {
    for (const call of calls) this.pairing.expect(call);
  }

  callsNeverRan(calls: Iterable<Call>): void {
    this.pairing.abandon('not-run', calls);
  }

  /** The file would not hold the results of these open calls, by default all. */
  resultsNotRecorded(calls?: Iterable<Call>): void {
    this.pairing.abandon('unknown', calls);
  }

  /** No request stands right before these responses, so they say nothing of the results of these calls. */
  requestsNotRecorded(responses: readonly Round[], calls: readonly Call[]): void {
    this.pairing.takeBack(new Set(responses), calls);
    this.resultsNotRecorded();
  }
}
