import * as z from 'zod';
import { oneLine } from '../../../display/text';
import { Builder } from '../../../model/builder';
import { epochMs } from '../../../model/clock';
import type { Entry, Round } from '../../../model/events';
import type { StopReason, TraceStatus } from '../../../model/values';
import type { Node } from '../../../source/node';
import { Numbering } from '../../shared/numbering';
import { validateOrShow } from '../../shared/validate';
import { Actions, contentOf, usageIn } from './actions';

const stepSchema = z.object({ source: z.enum(['system', 'user', 'agent']) });
const actionSchema = z.object({ action_id: z.string() });

const STOPS = new Map<unknown, StopReason>([
  ['max_tokens', 'token-limit'],
  ['refused', 'refusal'],
  ['cancelled', 'interrupted'],
  ['errored', 'failed'],
  ['timed_out', 'failed'],
]);

const STATUSES = new Map<unknown, TraceStatus>([
  ['running', 'running'],
  ['completed', 'completed'],
  ['failed', 'failed'],
  ['cancelled', 'interrupted'],
  ['max_steps', 'interrupted'],
  ['context_limit', 'interrupted'],
]);

/** Reads the rows of one trajectory. A whole step is read as a stream's step that comes in one slice. */
export class Trajectory {
  private readonly actions: Actions;
  private model: string | undefined;
  private numbering: Numbering | undefined;
  /** What the header says of the whole, before its steps. */
  private status: TraceStatus | undefined;
  /** The response that a slice without a response id continues. */
  private open: Round | null = null;
  private prose: Entry | null = null;
  private readonly responses = new Map<string | undefined, Round>();
  /** For each event, how many of the trace's rows there were after it. The start has no id. */
  private readonly marks = new Map<string | undefined, number>();

  constructor(
    private readonly builder: Builder,
    private readonly isDiscarded = false,
  ) {
    this.actions = new Actions(builder);
    this.marks.set(undefined, builder.trace.events.length);
  }

  child(id: string, row: Node, header: Node, reason: string): Trajectory {
    const { builder } = this;
    if (reason === 'rewind' || reason === 'retry') {
      const after = header.at('parent_step_id').number;
      builder.clock.now = null;
      builder.marker(row, 'rewind', `Discarded by a ${reason}${after ? ` to step ${after}` : ''}`);
      return new Trajectory(new Builder(builder.trace, builder.thread), true);
    }
    const call = builder.findCall(header.at('parent_action_id').string) ?? this.actions.delegations.get(id) ?? null;
    const name = oneLine(header.at('agent', 'name').string ?? id, 60);
    if (!call) builder.marker(row, 'info', `${reason === 'candidate' ? 'Candidate' : 'Sub-agent'}: ${name}`);
    return new Trajectory(builder.subAgent(call, name));
  }

  /** `row` holds the header, a step or an action. */
  read(row: Node, isEvent: boolean): void {
    const { builder, marks } = this;
    const { events } = builder.trace;
    const [id, before, status] = [row.at('event_id').string, events.length, builder.thread.status];
    builder.clock.now = epochMs(row.at('timestamp').string ?? row.at('step', 'start_time').string);
    if (id !== undefined && marks.has(id)) return void builder.note(row, 'Replayed event');
    if (row.at('branch').exists) this.rewind(row.at('branch'));
    if (row.at('trajectory').exists) this.readHeader(row.at('trajectory'), isEvent);
    else if (row.at('step').exists) this.readStep(row, isEvent);
    else if (row.at('action').exists) this.readAction(row.at('action'), row, true);
    else if (!row.at('branch').exists) builder.unknown(row, 'Event');
    if (id !== undefined) marks.set(id, events.length);
    if (this.isDiscarded) for (const event of events.slice(before)) event.abandoned = true;
    const stated = this.isDiscarded ? status : this.status;
    if (stated) builder.turn.stated(stated);
  }

  private readHeader(header: Node, isEvent: boolean): void {
    const { builder } = this;
    const [error, instructions] = [header.at('error'), header.at('agent', 'system_instructions')];
    const status = STATUSES.get(header.at('status').value);
    this.model = header.at('agent', 'model', 'name').string ?? this.model;
    if (!builder.thread.parent) builder.trace.title ??= header.at('title').string ?? null;
    builder.note(header, 'Trajectory');
    if (instructions.string) builder.marker(instructions, 'system', 'System prompt', instructions);
    if (status === 'failed' && !this.isDiscarded && builder.current?.status !== 'failed')
      builder.saw.failure(
        'run',
        header.at('status'),
        builder.marker(header, 'error', 'Run failed', error),
        error.string,
      );
    if (!isEvent) {
      this.numbering = new Numbering(builder, 'step_id', 'step', header.at('first_step_id').number);
      this.status = status;
    } else if (status === 'running') builder.turn.working();
    else if (status && status !== 'unknown') builder.turn.ended(status);
  }

  private rewind(branch: Node): void {
    const { builder } = this;
    const mark = this.marks.get(branch.at('after_event_id').string);
    const first =
      mark === undefined
        ? undefined
        : builder.trace.events
            .slice(mark)
            .find((event) => event.thread === builder.thread && event.parent === builder.thread.call);
    if (first) builder.rewind(first);
    builder.marker(branch, 'rewind', branch.at('reason').value === 'retry' ? 'Tried again' : 'Rewound');
    this.open = null;
  }

  private readStep(row: Node, isEvent: boolean): void {
    const { builder } = this;
    const step = row.at('step');
    this.numbering?.next(step);
    const source = validateOrShow(builder, step, stepSchema, 'step')?.source;
    if (!source) return;
    if (step.at('original_trajectory_id').exists) return void builder.note(step, `Copied context: ${source}`);
    if (!isEvent || source !== 'agent') this.open = null;
    const [compaction, content] = [
      step.at('compaction'),
      step.at('content', 0).exists ? contentOf(step.at('content')) : null,
    ];
    if (source === 'agent' && !compaction.exists) return this.readResponse(row, isEvent);

    if (compaction.exists) builder.marker(step, 'compaction', 'Context compacted', content ?? compaction.at('summary'));
    else if (source === 'user') builder.turn.personSpoke(builder.user(step, content));
    else builder.marker(step, 'system', 'System', content);
    builder.addUsage(usageIn(step.at('metrics')));
    for (const action of step.at('actions').items()) this.readAction(action, null, isEvent);
  }

  private roundOf(row: Node): Round {
    const { builder, responses } = this;
    const id = row.at('response_id').string;
    const step = row.at('step');
    const isLateReport =
      row.at('event_id').exists && step.exists && !step.at('content', 0).exists && !step.at('actions', 0).exists;
    const known = id === undefined ? (this.open ?? (isLateReport && builder.current)) : responses.get(id);
    if (known) return known;
    const round = (this.open = builder.round(row.first('step', 'action'), { model: this.model }));
    if (id !== undefined) responses.set(id, round);
    this.prose = null;
    builder.turn.movedOn(round);
    builder.turn.working();
    return round;
  }

  private readResponse(row: Node, isEvent: boolean): void {
    const { builder } = this;
    const [step, round] = [row.at('step'), this.roundOf(row)];
    const [metrics, stop] = [step.at('metrics'), step.at('stop_reason')];
    if (round.ref.start !== step.ref().start) round.alsoAt(step.ref());
    builder.setModel(round, step.at('model', 'name').string);
    const unplaced = new Set(step.at('actions').items());
    for (const part of step.at('content').items()) {
      const id = part.at('action_id').string;
      const action = id && [...unplaced].find((each) => each.at('action_id').value === id);
      if (action && unplaced.delete(action)) this.readAction(action, row, isEvent, round);
      else if (!id) this.readPart(part);
    }
    for (const action of unplaced) this.readAction(action, row, isEvent, round);
    if (metrics.exists) builder.setUsage(round, usageIn(metrics));
    const durationMs = metrics.at('duration_ms').number;
    if (durationMs !== undefined)
      builder.clock.time(round, { durationMs, basis: 'measured', ref: metrics.at('duration_ms').ref() });
    if (!stop.string) return;
    const reason = STOPS.get(stop.string) ?? 'finished';
    builder.turn.responded(stop.string === 'completed');
    builder.turn.responseEnded(round, reason, stop);
    if (reason === 'failed') builder.saw.failure('request', stop, round, step.at('error').string);
    this.open = null;
  }

  private readPart(part: Node): void {
    const { builder, prose } = this;
    const kind = part.at('reasoning').exists ? 'reasoning' : 'text';
    const text = kind === 'text' ? contentOf(part) : part.at('reasoning', 'text');
    const isSigned = part.at('reasoning', 'signature').exists;
    if (!text.exists) builder.reasoning(part, null, { sealed: isSigned ? 'encrypted' : 'hidden' });
    else if (prose?.kind === kind && text.string !== undefined && !isSigned) builder.append(prose, text);
    else this.prose = builder[kind](part, text);
    if (isSigned || text.string === undefined) this.prose = null;
  }

  /** Without a row, the action is not the model's. */
  private readAction(action: Node, row: Node | null, isEvent: boolean, round?: Round): void {
    const { builder, actions } = this;
    const id = validateOrShow(builder, action, actionSchema, 'action')?.action_id;
    const known = isEvent ? builder.findCall(id) : undefined;
    this.prose = null;
    if (known) {
      actions.update(known, action, builder.clock.now);
      if (known.round === this.open && known.resultRef) this.open = null;
    } else if (
      id !== undefined &&
      isEvent &&
      !action.at('name').exists &&
      action.at('output').exists &&
      !action.at('type').exists
    )
      builder.result(action, action.at('action_id'), { status: 'ok', output: contentOf(action.at('output')) });
    else if (id !== undefined) actions.declare(action, round ?? (row && this.roundOf(row)), isEvent);
  }
}
