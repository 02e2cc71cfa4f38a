// The conversations of a file that holds several, each of which is a run.
import { oneLine } from '../../display/text';
import { Builder } from '../../model/builder';
import type { Origin } from '../../model/inputs';
import type { Run } from '../../model/run';
import { Trace } from '../../model/trace';
import type { CacheAccounting } from '../../model/values';
import { type Node, stringAt } from '../../source/node';
import type { Conversation, Dialect } from '../dialects/dialect';

/** One conversation, which shares no call ids with any other. */
export class OpenRun {
  private readonly readers = new Map<Dialect, Conversation>();

  constructor(
    readonly id: string,
    readonly builder: Builder,
    private readonly onDialect: (dialect: Dialect) => void,
  ) {}

  /** A proxy may translate, so one conversation can have parts in several dialects. */
  readerOf(dialect: Dialect): Conversation {
    let reader = this.readers.get(dialect);
    if (!reader) {
      this.readers.set(dialect, (reader = dialect.open(this.builder)));
      this.onDialect(dialect);
    }
    return reader;
  }

  endStreams(): void {
    for (const reader of this.readers.values()) reader.endStream?.();
  }

  endHistories(): void {
    for (const reader of this.readers.values()) reader.endHistory?.();
  }
}

/** A fresh builder for one of the file's runs. Null if the run was not asked for. */
export function builderOfRun({ trace, thread }: Builder, id: string): Builder | null {
  const index = trace.indexOfRun(id);
  return index && new Builder(index, index === trace ? thread : index.main);
}

export class Runs {
  private count = 0;
  private readonly accountings = new Map<Trace, CacheAccounting>();
  /** Takes the conversations that were not asked for. */
  private discarded: Trace | undefined;

  constructor(readonly builder: Builder) {}

  /** The file's own id for the next run if that is still free, and else its number. */
  nextId(own?: string): string {
    let id = own || String(this.count + 1);
    this.count++;
    while (this.builder.trace.runs.has(id)) id += `#${this.count}`;
    return id;
  }

  /** Lists a run. Null if another was asked for. */
  start(run: Run, origin: Origin): OpenRun | null {
    if (!this.builder.trace.declareRun(run)) return null;
    const opened = this.open(run.id);
    this.announce(opened, origin);
    return opened;
  }

  /** A run that was not asked for can be read too, into an index that nobody sees. */
  open(id: string): OpenRun {
    const { trace } = this.builder;
    const builder = builderOfRun(this.builder, id);
    if (builder) return new OpenRun(id, builder, (dialect) => this.account(builder.trace, dialect));
    this.discarded ??= new Trace(trace.format, trace.formatLabel, { ...trace.traits });
    return new OpenRun(id, new Builder(this.discarded), () => undefined);
  }

  /** Where all runs are shown together, says whose events follow. */
  announce({ id, builder }: OpenRun, origin: Origin, suffix = ''): void {
    if (builder.trace.traceId === null) builder.marker(origin, 'info', `Conversation ${oneLine(id, 60)}${suffix}`);
  }

  private account(trace: Trace, { traits: { cacheAccounting } }: Dialect): void {
    if (cacheAccounting === 'unknown') return;
    const agrees = (this.accountings.get(trace) ?? cacheAccounting) === cacheAccounting;
    this.accountings.set(trace, (trace.traits.cacheAccounting = agrees ? cacheAccounting : 'unknown'));
  }
}

const DESCRIBING_KEYS = ['title', 'name', 'model', 'source', 'category', 'task', 'task_id', 'instance_id'];

/** What the record around a conversation says of it. Only known fields are taken, as others may hold credentials. */
export function describeRun(holder: Node): Pick<Run, 'score' | 'metadata'> {
  const about: Pick<Run, 'score' | 'metadata'> = {};
  const score = holder.first('score', 'reward').number;
  if (score !== undefined) about.score = score;
  for (const label of DESCRIBING_KEYS) {
    const value = stringAt(holder.value, label);
    if (value) (about.metadata ??= []).push({ label, value: oneLine(value) });
  }
  return about;
}

export function ownIdOf(holder: Node): string | undefined {
  const { value } = holder.first('id', 'conversation_id', 'uuid');
  return typeof value === 'string' || typeof value === 'number' ? oneLine(String(value), 100) : undefined;
}
