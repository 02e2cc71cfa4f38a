import { oneLine } from '../../display/text';
import { plural } from '../../display/units';
import type { Builder } from '../../model/builder';
import type { Entry } from '../../model/events';
import type { Ending } from '../../model/turns';
import type { Node } from '../../source/node';
import { markModelChange } from '../shared/model-change';
import { spanOf } from './activity';
import type { Rounds } from './rounds';
import { endSubAgent, stateOf } from './sub-agents';

const ABORT_LABELS = new Map([
  ['interrupted', 'Interrupted by the user'],
  ['replaced', 'Turn replaced by a new one'],
  ['review_ended', 'Review ended'],
  ['budget_limited', 'Stopped at the token budget'],
]);
/** Errors that leave the turn as it was. */
const REFUSED_REQUESTS = new Set<unknown>(['thread_rollback_failed', 'active_turn_not_steerable']);

/** Ends a turn that failed. That explains the calls which it leaves open. */
export function failTurn(builder: Builder, record: Node, error: Node): Entry {
  const cause = error.at('message').exists ? error.at('message') : error;
  const event = builder.marker(record, 'error', 'Turn failed', cause);
  builder.saw.failure('turn', cause, event, cause.string);
  builder.turn.ended('failed');
  return event;
}

/** The life of turns: their start and end, and what happens to the conversation between them. */
export class Turns {
  /** Inside a turn whose start was recorded. Older versions record neither start nor end. */
  private hasRecordedStart = false;
  private roundsAtStart = 0;
  /** The number of events when the last turn ended. */
  private endedAt = 0;
  private hasContext = false;
  private hasEndedBadly = false;
  private compaction: Entry | null = null;
  private failure: Entry | null = null;
  /** The prompts that are still in the context. */
  private readonly prompts: Entry[] = [];

  constructor(
    private readonly builder: Builder,
    private readonly rounds: Rounds,
  ) {}

  get isMidTurn(): boolean {
    const { status, tally } = this.builder.thread;
    return this.hasRecordedStart && status === 'running' && tally.rounds > this.roundsAtStart;
  }

  endedSince(entry: Entry): boolean {
    return entry.id < this.endedAt;
  }

  start(record: Node): void {
    const { clock, thread } = this.builder;
    if (!thread.parent) clock.markWait();
    clock.markWork(clock.now);
    this.begin();
    this.hasRecordedStart = true;
    this.rounds.attach(record, 'Turn started');
  }

  prompt(record: Node, content: Node, label?: string): Entry {
    const { builder } = this;
    // Inside a turn the agent is at work, not waiting.
    if (this.hasRecordedStart) builder.clock.markWork(builder.clock.now);
    else this.begin();
    this.rounds.close();
    const entry = builder.user(record, content, label);
    builder.turn.movedOn(entry);
    this.prompts.push(entry);
    return entry;
  }

  /** Where no end is recorded, a turn is over when the model's last word is an answer. */
  modelSpoke(isAnswer: boolean): void {
    this.builder.turn.responded(isAnswer && !this.hasRecordedStart);
    if (this.failure) this.tellSpawn('completed');
    this.failure = null;
  }

  complete(record: Node, event: Node): void {
    const { builder } = this;
    if (event.at('error').exists) this.fail(record, event.at('error'));
    else {
      this.rounds.attach(record, 'Turn completed');
      this.noteOutput(event);
    }
    if (builder.thread.status === 'running' || builder.thread.status === 'unknown') builder.turn.ended('completed');
    this.end();
  }

  abort(record: Node, event: Node): void {
    const { builder } = this;
    const reason = event.at('reason').string ?? 'no reason given';
    const label = ABORT_LABELS.get(reason) ?? `Turn aborted: ${oneLine(reason, 60)}`;
    const cause = event.at('error', 'message');
    builder.marker(record, 'interruption', cause.string ? 'Turn aborted' : label, cause.string ? cause : null);
    this.tellSpawn('interrupted');
    builder.turn.ended('interrupted');
    // A turn that is replaced may be closed only after the next prompt.
    if (builder.thread.tally.rounds === this.roundsAtStart) builder.turn.abortedEarlier();
    this.rounds.interrupt();
    this.end();
  }

  fail(record: Node, error: Node): void {
    if (REFUSED_REQUESTS.has(stateOf(error.at('codex_error_info').value)))
      this.builder.marker(record, 'info', 'Warning', error.at('message'));
    else if (this.failure) this.failure.alsoAt(record.ref());
    else {
      this.failure = failTurn(this.builder, record, error);
      this.tellSpawn('failed');
    }
  }

  context(record: Node, context: Node): void {
    const { builder, rounds } = this;
    const [previous, model] = [rounds.model, context.at('model').string ?? rounds.model];
    rounds.close();
    rounds.model = model;
    if (model) builder.trace.models.add(model);
    if (markModelChange(builder, record, previous, model)) return;
    if (this.hasContext) rounds.attach(record, 'Turn settings');
    else builder.note(record, 'Turn settings');
    this.hasContext = true;
  }

  /** `replacement_history` restates earlier turns, so only the summary is shown. */
  compact(record: Node, summary: Node): void {
    const { builder } = this;
    const label = summary.string ? 'Context compacted' : 'Context compacted; the summary is not readable in the log';
    this.compaction = builder.marker(record, 'compaction', label, summary.string ? summary : null);
    builder.turn.compacted(this.compaction);
    // On request, a compaction is a turn of its own, without a prompt.
    if (this.hasRecordedStart)
      builder.saw.compaction(record.at('type'), this.compaction, this.turnsPrompt !== undefined);
    const { now, lastWorkAt } = builder.clock;
    // Outside a recorded turn, the time since the last work may be the person's.
    if (this.hasRecordedStart && now !== null && lastWorkAt !== null)
      builder.clock.time(this.compaction, { at: lastWorkAt, durationMs: now - lastWorkAt, basis: 'elapsed' });
    builder.clock.markWork(builder.clock.now);
    builder.trace.usageNotes.add('A compaction on the server may use tokens that the log does not record.');
    this.rounds.close();
  }

  /** The event, or the item, that tells of a compaction again. */
  compactionNotice(record: Node): void {
    if (this.compaction) this.compaction.alsoAt(record.ref());
    const marker = this.compaction ?? this.builder.marker(record, 'compaction', 'Context compacted');
    const span = spanOf(record);
    if (span) this.builder.clock.time(marker, { ...span, basis: 'measured' });
  }

  rollBack(record: Node, event: Node): void {
    const count = Math.max(0, Math.floor(event.at('num_turns').number ?? 0));
    const [first] = this.prompts.splice(Math.max(0, this.prompts.length - count));
    if (first) this.builder.rewind(first);
    this.builder.marker(record, 'rewind', `Rolled back ${plural(count, 'turn')}`);
    this.rounds.close();
  }

  private get turnsPrompt(): Entry | undefined {
    const prompt = this.prompts.at(-1);
    return prompt && !this.endedSince(prompt) ? prompt : undefined;
  }

  /** New tokens start a round, so a turn without a round has neither output nor tokens. */
  private noteOutput(end: Node): void {
    const { thread, trace, saw } = this.builder;
    const prompt = this.turnsPrompt;
    const isIdle = this.hasRecordedStart && thread.tally.rounds === this.roundsAtStart && thread.status === 'running';
    const isSilent = isIdle && prompt && !this.compaction && !end.at('last_agent_message').string;
    // A review, or a command of the person's, is a turn with rows of its own.
    const hasRows = (from: number): boolean =>
      trace.events.slice(from).some(({ kind }) => kind === 'marker' || kind === 'call');
    saw.turns.add(isSilent && !hasRows(prompt.id) && { ref: end.at('type').ref(), event: prompt, prompt });
  }

  /** In a sub-agent's log, a turn that ends badly shows on the call that spawned the agent, until it works again. */
  private tellSpawn(ending: Ending): void {
    const { call } = this.builder.thread;
    if (call && (ending !== 'completed' || this.hasEndedBadly)) endSubAgent(this.builder, call, ending);
    this.hasEndedBadly = ending !== 'completed';
  }

  private begin(): void {
    this.tellSpawn('completed');
    this.builder.turn.working();
    this.roundsAtStart = this.builder.thread.tally.rounds;
    this.compaction = this.failure = null;
    this.rounds.close();
  }

  private end(): void {
    const { clock, trace } = this.builder;
    if (this.hasRecordedStart) clock.markWork(clock.now);
    this.hasRecordedStart = false;
    this.endedAt = trace.events.length;
  }
}
