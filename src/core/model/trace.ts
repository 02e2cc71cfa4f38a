import type { Damage } from '../source/damage';
import type { SourceFile } from '../source/file';
import type { Ref } from '../source/node';
import { type Call, type Entry, type Round, Thread, type Tally, type TraceEvent } from './events';
import { Facts } from './facts';
import type { Lineage } from './lineage';
import type { OwnPrices } from './prices';
import type { Run } from './run';
import type { FinalState, Script } from './script';
import type { Billed } from './usage';
import type { CacheAccounting, DurationBasis, Reading, Section } from './values';

/** What the rules and views must know about a format, so that none of them has to name it. */
export interface Traits {
  cacheAccounting: CacheAccounting;
  /** Only for a format that is read by a mapping. */
  reading?: 'mapped' | 'inferred';
  /** Times count from the Unix epoch, rather than from the start of the run. */
  epochClock?: boolean;
  /** Rounds and calls are timed by one clock and take turns, so an overlap is a fault. */
  exactClock?: boolean;
  /** The models run on the user's own machine, so no list price applies. */
  selfHosted?: boolean;
  /** A test's input, whose faults are there on purpose. */
  scripted?: boolean;
  /** Every parent id must name an event of the file. */
  closedLineage?: boolean;
  /** The agent resumes by following parents back from the last record, so it loses what lies before a gap. */
  resumesByParents?: boolean;
}

/** A sub-agent whose work is in another file. */
export interface Link {
  parent: Thread;
  call: Call | null;
  name: string;
  /** The path of the file that names the sub-agent. */
  from: string;
  /** What the format finds the file by: an id or a path. Null until the log tells whether an agent was started. */
  key: string | null;
  /** For a format that keeps its sub-agents' files in a folder for each session. */
  sessionId?: string;
  /** The file, once it has been found. */
  path?: string;
  /** Its file may repeat any other, so it is read after them. */
  isLast?: boolean;
}

const MAX_WORDS = 4096;

/** The index of one trace: facts and places, no payloads. Readers fill it through a `Builder`. */
export class Trace {
  /** The file that was opened, then the linked ones. */
  readonly files: SourceFile[] = [];
  /** By id. */
  readonly events: TraceEvent[] = [];
  readonly calls: Call[] = [];
  readonly rounds: Round[] = [];
  /** What the person said to the main agent, which divides a run into turns. */
  readonly prompts: Entry[] = [];
  /** A call, each time that it becomes a failure or ceases to be one: for a view that keeps what it has counted. */
  readonly failureChanges: Call[] = [];
  /** Likewise, each time that its start or duration is set. */
  readonly timeChanges: Call[] = [];
  readonly main = new Thread('main', []);
  readonly models = new Set<string>();

  title: string | null = null;
  readonly sections: Section[] = [];
  /** How the totals were reached, a sentence each. */
  readonly usageNotes = new Set<string>();
  /** The run's totals for each model, where the file states them. */
  readonly usageByModel = new Map<string, Billed>();
  /** As a reader says. `runTotals` adds what the threads lack. */
  usageIsLowerBound = false;
  /** Only the input and cache counts fall short. */
  inputIsLowerBound = false;
  /** By id, in the order declared. Empty where the format holds only one. */
  readonly runs = new Map<string, Run>();
  /** Set to read many runs in one pass, each into an index of its own. This one then keeps only what is of no run. */
  apart: ((id: string) => Trace | null) | null = null;

  /** The first and the last moment of work, on the trace's clock. */
  firstAt: number | null = null;
  lastAt: number | null = null;
  /** The run's length, where the file states it. */
  recordedDuration: { ms: number; ref: Ref } | null = null;
  /** When the run began, where the clock doesn't say. */
  startedAt: string | null = null;
  /** Stretches in which the agent waited for the person. */
  readonly waits: { from: number; to: number }[] = [];

  readonly damage: Damage[] = [];
  /** A file's unfinished last record, which is no fault while the file grows. */
  readonly tails = new Map<SourceFile, Damage>();
  readonly facts = new Facts();
  readonly lineages: Lineage[] = [];
  readonly links: Link[] = [];
  /** False if the user asked to leave out the work of sub-agents that have logs of their own. */
  followsLinks = true;
  ownPrices: OwnPrices = { tables: [], mistakes: [] };
  /** Only in a test's input. */
  script: Script | null = null;
  /** The run that the script is judged by, once that has been read. */
  recording: { path: string; run: Trace } | { path: string; failure: string } | null = null;
  /** Only in a format whose harness takes stock after the run. */
  finalState: FinalState | null = null;

  private readonly words = new Map<string, string>();
  /** A cache for `rolledUpTally`, emptied whenever more is read. */
  readonly rolledUp = new Map<Thread, Tally>();

  constructor(
    readonly format: string,
    readonly formatLabel: string,
    /** A reader may amend these once it knows the file's dialect. */
    readonly traits: Traits,
    /** The id of the run to read; null reads them all. */
    readonly traceId: string | null = null,
  ) {}

  /** Lists a run, and says whether to read it. Declaring it again adds what is known only later, such as a score. */
  declareRun(run: Run): boolean {
    const known = this.runs.get(run.id);
    this.runs.set(run.id, known ? { ...known, ...run } : run);
    return this.indexOfRun(run.id) !== null;
  }

  /** Where a run's events go. Null if it was not asked for. */
  indexOfRun(id: string): Trace | null {
    if (this.apart) return this.apart(id);
    return this.traceId === null || this.traceId === id ? this : null;
  }

  /** One copy of each note's label, tool name and model name, however often the file repeats it. */
  intern(word: string): string {
    const known = this.words.get(word);
    if (known !== undefined) return known;
    // Ids and numbered labels soon stop repeating, and would slow every look-up.
    if (this.words.size >= MAX_WORDS) this.words.clear();
    this.words.set(word, word);
    return word;
  }

  /** Milliseconds since the start of the run. */
  offsetOf(at: number | null): number | null {
    return at === null ? null : at - (this.firstAt ?? at);
  }

  get reading(): Reading {
    const { reading = 'exact' } = this.traits;
    return reading !== 'inferred' && this.facts.saw.unread.length > 0 ? 'partial' : reading;
  }

  get duration(): { ms: number; basis: DurationBasis } | null {
    const { recordedDuration, firstAt, lastAt } = this;
    if (recordedDuration) return { ms: recordedDuration.ms, basis: 'measured' };
    return firstAt !== null && lastAt !== null && lastAt > firstAt ? { ms: lastAt - firstAt, basis: 'elapsed' } : null;
  }
}
