import type { Builder } from '../../model/builder';
import type { Round } from '../../model/events';
import type { UsageInput } from '../../model/usage';
import type { Node } from '../../source/node';

/** A rollout doesn't mark where a response starts or ends, so rounds are inferred from the order of its records. */
export class Rounds {
  model: string | null = null;
  /** The round that takes the model's next item. */
  private open: Round | null = null;
  /** Its usage may still come: newer versions write it after the tools' results. */
  private uncharged: Round | null = null;
  private charged: Round | null = null;
  private hasItems = false;
  private hasResults = false;

  constructor(private readonly builder: Builder) {}

  /** Early versions write the usage first, and the items only once their tools have run: those times say nothing. */
  get isWrittenLate(): boolean {
    return this.open !== null && this.open.usage !== null;
  }

  /** For an event that shows the response while it streams. */
  streaming(record: Node): Round {
    if (this.hasResults) this.open = null;
    return this.extend(this.open ?? this.start(record));
  }

  item(record: Node, isCall = false): Round {
    // Items that are written late come as call, result, call, result.
    if (this.hasResults && !(isCall && this.isWrittenLate)) this.open = null;
    const round = this.extend(this.open ?? this.start(record));
    this.hasItems = true;
    return round;
  }

  result(): void {
    this.hasResults = true;
  }

  /** Whatever the model says next answers a new request. */
  close(): void {
    this.open = this.uncharged = this.charged = null;
  }

  interrupt(): void {
    const round = this.uncharged;
    if (round && round === this.open && round.calls.length === 0) this.builder.turn.responseEnded(round, 'interrupted');
    this.close();
  }

  charge(record: Node, usage: UsageInput): void {
    const round = this.uncharged ?? this.start(record);
    if (round.ref.start !== record.start) round.alsoAt(record.ref());
    if (this.hasItems) this.open = null;
    else this.extend(round);
    this.builder.setUsage(round, usage);
    this.charged = round;
    this.uncharged = null;
  }

  /** The next charge replaces the last one, unless the model has been asked again since. */
  reopenCharge(): void {
    this.uncharged ??= this.charged;
  }

  /** Keeps bookkeeping that recurs with every request from taking a row. */
  attach(record: Node, label: string): void {
    const last = this.builder.thread.events.at(-1);
    const isFolded = last?.kind === 'note' || last?.kind === 'fold';
    const owner = this.open ?? (isFolded ? undefined : last);
    if (owner) owner.alsoAt(record.ref());
    else this.builder.note(record, label);
  }

  private start(record: Node): Round {
    const { builder } = this;
    const { now, lastWorkAt } = builder.clock;
    const round = builder.round(record, { model: this.model });
    round.at = now === null ? null : lastWorkAt;
    builder.turn.movedOn(round);
    // The oldest logs, which have no times, record no failures either.
    if (now !== null) builder.saw.failures.add(null);
    this.hasItems = this.hasResults = false;
    return (this.open = this.uncharged = round);
  }

  private extend(round: Round): Round {
    const { clock } = this.builder;
    if (round.usage === null && round.at !== null && clock.now !== null) {
      clock.time(round, { durationMs: clock.now - round.at, basis: 'elapsed' });
    }
    return round;
  }
}
