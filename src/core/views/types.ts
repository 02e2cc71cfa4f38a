// What the queries answer with. Everything here survives JSON.stringify.
import type { RunCost } from '../analysis/cost/run-cost';
import type { Location } from '../analysis/location';
import type { ToolKind } from '../analysis/tool-names';
import type { ToolAction } from '../analysis/tools';
import type { Cost } from '../display/units';
import type { Round, Tally } from '../model/events';
import type { Run } from '../model/run';
import type {
  CacheAccounting,
  CallStatus,
  DurationBasis,
  EventId,
  EventKind,
  Fact,
  MarkerType,
  Reading,
  Section,
  Severity,
  TraceStatus,
} from '../model/values';
import type { Finding, Judgement } from '../rules/finding';

export interface Summary extends Omit<Tally, 'lacksInput' | 'lacksOutput'> {
  format: string;
  formatLabel: string;
  title: string | null;
  models: string[];
  status: TraceStatus;
  durationMs: number | null;
  durationBasis: DurationBasis | null;
  /** The part of `durationMs` spent waiting for the person: for a prompt, an answer or a refusal. */
  waitingMs: number | null;
  /** Sums of the recorded durations, with parallel work counted each time. */
  modelMs: number | null;
  toolMs: number | null;
  /** Some of the rounds, or of the tools that ran, have no duration. */
  modelTimeIsLowerBound: boolean;
  toolTimeIsLowerBound: boolean;
  startedAt: string | null;
  cacheAccounting: CacheAccounting;
  /** Input with cached tokens, where the format says how they relate. */
  promptTokens: number | null;
  /** How the totals were reached, a sentence each. */
  usageNotes: string[];
  /** Which tokens `usageIsLowerBound` is about. Input stands for the cache counts too. */
  inputIsLowerBound: boolean;
  outputIsLowerBound: boolean;
  reading: Reading;
  /** As an evaluation recorded it. Null too while several runs are shown together. */
  score: number | null;
  subAgents: number;
  /** The runs of a file that holds several, and the one picked; null picks all. */
  traces: Run[];
  traceId: string | null;
  damaged: boolean;
}

export interface PricedSummary extends Summary {
  /** The whole run at the user's prices or list prices, whatever it records. Null if nothing can be priced. */
  estimatedCostUsd: number | null;
  /** The figure to show. */
  cost: RunCost;
}

export interface HeaderData {
  /** The run's own title, or else its first request. */
  title: string | null;
  /** Its `traces` is left empty, as a file may hold very many: the `runs` query pages them. */
  summary: Summary;
  /** `shown` is null while several runs are shown together. */
  runs: { total: number; shown: Run | null };
  /** What the trace says about itself: task, environment, limitations. */
  sections: Section[];
  problems: Record<Severity, number>;
  /** Invariants that the trace or the user declares, in their order. */
  invariants: InvariantView[];
}

/** A text, or the head and tail of a long one. `text` fetches the rest. */
export interface Excerpt {
  head: string;
  tail: string;
  /** UTF-16 units left out between head and tail. */
  omitted: number;
  /** Images in the same body, fetched one at a time with `image`. */
  images: number;
}

export type BodyPart = 'body' | 'input' | 'output' | 'record' | 'content' | `${'argument' | 'edit'} ${number}`;

export interface FindingView extends Pick<Finding, 'rule' | 'severity' | 'message'> {
  /** Stays the same while the finding does, also when the trace grows. */
  key: string;
  event: EventId | null;
  location: Location;
  related: { message: string; event: EventId | null; location: Location }[];
  /** What a repair would do. `isTextEdit` is false where no edit of the source text can do it. */
  fix?: { title: string; isTextEdit: boolean };
}

export type { RuleHelp } from '../rules/rule';

export interface InvariantView extends Omit<Judgement, 'declaration' | 'findings'> {
  declaration: Location | null;
  /** The first findings behind a violation, and how many there are in all. */
  findings: FindingView[];
  findingCount: number;
}

export interface Timed {
  startMs: number | null;
  durationMs: number | null;
  basis: DurationBasis | null;
}

export interface SubAgentView {
  name: string;
  /** Its own work, and the same with its sub-agents'. */
  own: Tally;
  rolledUp: Tally;
}

export interface CallLine extends Timed {
  readonly id: EventId;
  name: string;
  toolKind: ToolKind;
  /** What was done, on one line: the command, the path, the query. */
  headline: string;
  status: CallStatus;
  /** A short qualifier: an evidence state, "hosted", "sub-agent log not found". */
  badge: string | null;
  subAgent: SubAgentView | null;
  childCount: number;
}

export interface RoundLine extends Timed, Pick<Round, 'id' | 'number' | 'model' | 'status' | 'usage'> {
  /** "Round 3", or the format's own word for it. */
  label: string;
  outputIsLowerBound?: boolean;
  calls: number;
}

interface RowBase {
  readonly id: EventId;
  /** 0 at the top; 1 inside a sub-agent or a fold, and so on. */
  depth: number;
  /** Rows that appear beneath this one when its id is in `View.expanded`. */
  childCount: number;
  /** On a branch that was rewound. */
  abandoned: boolean;
  findings: FindingView[];
  /** For a provider's refusal, the findings that caused it. */
  causes?: FindingView[];
}

/** `result` is a result that no call claims. `note` is bookkeeping, injected context or an unknown record. */
export interface ProseRow extends RowBase, Timed {
  kind: Exclude<EventKind, 'round' | 'call' | 'fold'>;
  label: string;
  marker: MarkerType | null;
  badge: string | null;
  /** Null when there is no readable text: see `sealed`, or show the record. */
  text: Excerpt | null;
  /** Its text is laid out as prose, not as a program's output. */
  isProse: boolean;
  /** How many fragments were merged; 0 or 1 for text that came whole. */
  fragments: number;
  /** Why reasoning can't be read: "encrypted", "redacted", "hidden". */
  sealed: string | null;
  /** `detail` has sections for it. */
  hasSections: boolean;
}

export interface CallRow extends RowBase, CallLine {
  kind: 'call';
  /** Its duration is the person's, not the tool's. */
  isWait: boolean;
  /** Its card may hold prose: a sub-agent's task and report. */
  isProse: boolean;
  /** The duration as a share of the slowest call's, 0 to 1, for the inline bar. */
  weight: number | null;
}

export interface RoundRow extends RowBase, RoundLine {
  cost: Cost;
  kind: 'round';
}

/** A run of notes, shown as one line until it is expanded. */
export interface FoldRow extends RowBase {
  kind: 'fold';
  label: string;
}

export type Row = ProseRow | CallRow | RoundRow | FoldRow;

/** A stretch of a longer list. */
export interface Paged<Item> {
  total: number;
  offset: number;
  rows: Item[];
}

export type RowPage = Paged<Row>;

export interface EditExcerpt {
  /** Every occurrence is replaced. */
  all: boolean;
  before: Excerpt;
  after: Excerpt;
}

/** A call's arguments in the shape that suits its tool. */
export type Card =
  | Extract<ToolAction, { kind: 'read' | 'todo' }>
  | { kind: 'shell'; command: Excerpt; language: string }
  | { kind: 'edit'; path: string; edits: EditExcerpt[] }
  | { kind: 'patch'; patch: Excerpt }
  | { kind: 'write'; path: string; content: Excerpt }
  | { kind: 'agent'; prompt: Excerpt }
  /** Free text, or arguments that are not valid JSON. */
  | { kind: 'raw'; text: Excerpt }
  | { kind: 'plain' };

export interface Detail {
  id: EventId;
  /** For calls. */
  callId: string | null;
  card: Card | null;
  /** The arguments that the card doesn't show; objects come as indented JSON. */
  arguments: { name: string; value: Excerpt }[];
  argumentFragments: number;
  output: Excerpt | null;
  /** The output is a sub-agent's report. */
  isReport: boolean;
  sections: Section[];
}

/** The hover of an event, worded once for the inspector, the tree and the source. All of it is plain text. */
export interface Hover {
  id: EventId;
  title: string;
  subtitle: string;
  status: CallStatus | null;
  facts: Fact[];
  /** The merged text, for reasoning, answers and their fragments. */
  text: string | null;
}

/** One row of the Tool Calls tree. Pass `key` back to get its children. */
export interface TreeNode {
  key: string;
  type: 'prompt' | 'round' | 'tool' | 'range' | 'call';
  label: string;
  description: string;
  event: EventId | null;
  /** A call's outcome; for a group, `error` if it holds a failure. */
  status: CallStatus | null;
  childCount: number;
}

/** The state of an open trace. Views ask again whenever `revision` changes. */
export interface TraceState {
  revision: number;
  /** Changes when the file was read again from its start, so that ids may name other events. */
  generation: number;
  loading: { doneBytes: number; totalBytes: number } | null;
  growing: boolean;
  /** Why the trace can't be shown or followed, as one sentence. */
  failure: string | null;
  /** The failure is that no format reads the file. */
  isUnknownFormat?: boolean;
}
