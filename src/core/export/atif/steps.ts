import { clockTimeOf } from '../../analysis/time/clock-time';
import { OWN_KEY, type OwnFields } from '../../formats/atif/own-fields';
import { isIsoTime } from '../../formats/atif/schemas';
import { readableOf } from '../../model/content';
import { type Call, type Entry, statusOf, type TraceEvent } from '../../model/events';
import { isFailure } from '../../model/values';
import { isObject } from '../../source/node';
import type { Material } from '../material';
import { UniqueNames } from '../strings';
import type { AgentStep } from './grouping';
import { LazyJson, lazyList } from '../json';
import type { Ledger } from './usage';

export type Members = Record<string, unknown>;

/** ATIF allows no fields of a producer's own outside `extra`. */
export function extraOf(own: OwnFields, others?: Members): Members | undefined {
  const hasOwn = Object.values(own).some((value) => value !== undefined);
  return hasOwn || others ? { ...others, [OWN_KEY]: hasOwn ? own : undefined } : undefined;
}

/** Writes single steps, without their ids. */
export class StepWriter {
  constructor(
    private readonly material: Material,
    private readonly ledger: Ledger,
  ) {}

  entry(entry: Entry): Members {
    const { material } = this;
    material.advance();
    const label = material.label(entry.label);
    const isUser = entry.kind === 'user';
    const isCompaction = entry.extra?.marker === 'compaction';
    return {
      timestamp: this.timeOf(entry),
      source: isUser ? 'user' : 'system',
      message: this.textOf(entry.body) || (isUser ? '' : label),
      extra: extraOf(
        { label: isUser ? undefined : label, rewound: entry.abandoned || undefined },
        isCompaction ? { context_management: { type: 'compaction' } } : undefined,
      ),
    };
  }

  /** `delegates` gives the ids of the trajectories that a call started. */
  agent({ first, round, words, calls }: AgentStep, delegates: (call: Call) => string[] | undefined): Members {
    const { material } = this;
    material.advance(Number(round !== null) + words.length);
    const said = words.filter(({ kind }) => kind === 'text').map(({ body }) => this.textOf(body));
    // Nothing is put between the blocks, so that the reasoning keeps its length.
    const reasoning = material.joined(words.filter(({ kind }) => kind === 'reasoning').map(({ body }) => body));
    const names = new UniqueNames();
    const ids = new Map(calls.map((call) => [call, names.take(material.label(call.callId) ?? `call-${call.id}`)]));
    const results = lazyList(ids, ([call, id]) => this.result(call, id, delegates(call)));
    return {
      timestamp: this.timeOf(first),
      source: 'agent',
      model_name: material.label(round?.model) ?? undefined,
      message: said.filter(Boolean).join('\n\n'),
      reasoning_content: reasoning || undefined,
      tool_calls: calls.length > 0 ? lazyList(ids, ([call, id]) => this.call(call, id)) : undefined,
      observation: calls.length > 0 ? new LazyJson([['results', results]]) : undefined,
      metrics: this.ledger.metrics(round?.usage ?? null),
      extra: extraOf({
        ...(round ? this.durationOf(round) : { no_request: true }),
        status: round && round.status !== 'completed' ? round.status : undefined,
        rewound: first.abandoned || undefined,
      }),
    };
  }

  private call(call: Call, id: string): Members {
    const { material } = this;
    material.advance();
    const input = material.input(call.input) ?? {};
    return {
      tool_call_id: id,
      function_name: material.label(call.name),
      arguments: isObject(input) ? input : { input },
      extra: extraOf({
        started_at: this.timeOf(call),
        ...this.durationOf(call),
        wrapped_arguments: !isObject(input) || undefined,
        uncounted: call.extra?.uncounted || undefined,
      }),
    };
  }

  /** Every call gets a result, which may only say that the log has none. */
  private result(call: Call, id: string, trajectories: string[] | undefined): Members {
    const status = statusOf(call);
    return {
      source_call_id: id,
      content: call.output ? this.textOf(call.output) : undefined,
      subagent_trajectory_ref: trajectories?.map((trajectory) => ({ trajectory_id: trajectory })),
      extra: extraOf(
        { status: status === 'ok' ? undefined : status },
        isFailure(status) ? { is_error: true } : undefined,
      ),
    };
  }

  /** ATIF names an image by a path beside the trajectory, and an export is one file. */
  private textOf(body: Entry['body']): string {
    return readableOf(this.material.content(body, false)).text;
  }

  private durationOf({ durationMs, basis }: TraceEvent): OwnFields {
    return { duration_ms: durationMs ?? undefined, duration_basis: basis ?? undefined };
  }

  private timeOf({ at }: TraceEvent): string | undefined {
    const time = new Date(clockTimeOf(this.material.trace, at) ?? NaN).toJSON();
    return isIsoTime(time) ? time : undefined;
  }
}
