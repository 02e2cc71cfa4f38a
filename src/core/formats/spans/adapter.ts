// What an exporter's adapter tells the reader of span trees. The reader does the rest.
import type { Run } from '../../model/run';
import type { Section, Usage } from '../../model/values';
import type { Decoder } from '../../source/decoders';
import type { JsonDocument } from '../../source/document';
import type { Node } from '../../source/node';

export type Side = 'input' | 'output';

/** A fragment continues the part before it. `stop` is a finish reason, and `cut` a list of messages that was cut off. */
export type MessagePart =
  | { type: 'text' | 'reasoning'; role: string; node: Node; isFragment?: boolean }
  | { type: 'call'; node: Node; id: string | null; name: string; input: Node | null; isHosted?: boolean }
  | { type: 'result'; node: Node; id: string | null; failed?: boolean }
  | { type: 'compaction' | 'stop' | 'cut' | 'unknown'; node: Node };

/** A `chain` is a framework's glue between the other kinds; `other` has nothing to do with the agent. */
export type Role = 'model' | 'tool' | 'agent' | 'step' | 'chain' | 'other';

/** `status` is the token that says that the span failed, and `error` the text that says why. */
export type SpanField = 'traceId' | 'id' | 'parentId' | 'name' | 'start' | 'end' | 'duration' | 'status' | 'error';
/** The two parts of a request that was not logged as one value. */
type RequestField = 'instructions' | 'history';
/** Where `messages` finds none, they are looked for in `input` and `output`. */
export type WorkField =
  'model' | 'finishReason' | 'agent' | 'tool' | 'callId' | 'arguments' | 'result' | RequestField | Side;

/** One span while its record is in hand. */
export interface OpenSpan {
  readonly role: Role;
  readonly failed: boolean;
  /** Nanoseconds in one unit of a time that is a bare number. */
  readonly timeUnit: bigint;
  /** It adds to the earlier record with the same id, if there is one. */
  readonly isUpdate?: boolean;
  /** It is a log record, which has no id and may tell of the same work as a span. */
  readonly isLogRecord?: boolean;
  /** For a call: the tool span around it may be the same call, as a client's span is around its server's. */
  readonly mayBeRelayed?: boolean;
  /** For a call: the person refused it. */
  readonly isDenied?: boolean;
  /** Null where the span doesn't have it. */
  get(field: SpanField | WorkField): Node | null;
  /** The figures that add up to it. Input includes cached tokens, and output includes reasoning. */
  usage(field: keyof Usage): Node[];
  messages?(side: Side): MessagePart[];
}

/** Something that an export holds beside its spans. It is shown once, as a note. */
export interface Aside {
  node: Node;
  label: string;
  describe?: Decoder<Section[]>;
  /** What it says of the run whose spans have this trace id. */
  run?: Partial<Run> & { id: string };
}

export interface SpanAdapter {
  isSpan(record: unknown): boolean;
  /** What a record that is no span holds, in any order. */
  contents(record: JsonDocument): Iterable<Node | Aside>;
  /** `earlier` is the span that this record updates, where that is known. */
  open(span: Node, earlier?: OpenSpan): OpenSpan;
  /** The detail of a span, beyond its name and ids. By default, its own fields. */
  describe?: Decoder<Section[]>;
}

/** Several records of the same work as one span. The first that has a thing gives it. */
export function layered(first: OpenSpan, others: readonly OpenSpan[]): OpenSpan {
  if (others.length === 0) return first;
  const layers = [first, ...others];
  function firstOf<T>(ask: (layer: OpenSpan) => T, isThere: (found: T) => unknown): T | undefined {
    for (const layer of layers) {
      const found = ask(layer);
      if (isThere(found)) return found;
    }
    return undefined;
  }
  const firstFilled = <T>(ask: (layer: OpenSpan) => T[]): T[] => firstOf(ask, ({ length }) => length) ?? [];
  return {
    role: layers.find(({ role }) => role !== 'other')?.role ?? 'other',
    failed: layers.some(({ failed }) => failed),
    mayBeRelayed: first.mayBeRelayed,
    isDenied: layers.some(({ isDenied }) => isDenied),
    timeUnit: first.timeUnit,
    get: (field) => firstOf((layer) => layer.get(field), Boolean) ?? null,
    usage: (field) => firstFilled((layer) => layer.usage(field)),
    messages: (side) => firstFilled((layer) => layer.messages?.(side) ?? []),
  };
}
