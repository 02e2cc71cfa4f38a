import * as z from 'zod';
import { oneLine } from '../../display/text';
import type { Builder } from '../../model/builder';
import { epochMs } from '../../model/clock';
import type { Entry, Round } from '../../model/events';
import type { Node } from '../../source/node';
import type { RecordReader } from '../format';
import { callEndOf, stopIn } from '../gemini/outcomes';
import { endCall } from '../shared/call-ends';
import { endInFailure } from '../shared/failure';
import { describeSession } from '../shared/session-facts';
import { validateOrShow } from '../shared/validate';
import { readReportStats, readStreamStats } from './stats';

const messageSchema = z.object({ content: z.string() });
const callSchema = z.object({ tool_id: z.string(), tool_name: z.string() });
const resultSchema = z.object({ tool_id: z.string() });

/** No event marks a round: one starts with the model's first output after a prompt or a result. */
export class HeadlessReader implements RecordReader {
  private model: string | undefined;
  private round: Round | null = null;
  private text: Entry | null = null;

  constructor(private readonly builder: Builder) {}

  record(event: Node): void {
    const { builder } = this;
    const type = event.at('type').string;
    builder.clock.now = epochMs(event.at('timestamp').value);
    if (type === 'init') this.start(event);
    else if (type === 'message') this.readMessage(event);
    else if (type === 'tool_use') this.readCall(event);
    else if (type === 'tool_result') this.readResult(event);
    else if (type === 'error') this.readError(event);
    else if (type === 'result') {
      readStreamStats(builder, event.at('stats'));
      this.end(event, event.at('status').value === 'error');
    } else if (type === undefined && event.at('stats').exists) this.readReport(event);
    else builder.unknown(event, oneLine(type ?? 'Record without a type', 60));
  }

  private start(event: Node): void {
    const { builder } = this;
    const model = event.at('model').string;
    // With "auto", a router picks the model of each request.
    this.model = model?.startsWith('auto') ? undefined : model;
    this.round = null;
    describeSession(builder.trace, event, { session_id: 'Session' });
    builder.note(event, 'Session started');
    builder.turn.callsDropped();
    builder.turn.working();
  }

  private readMessage(event: Node): void {
    const { builder } = this;
    if (!validateOrShow(builder, event, messageSchema, 'message')) return;
    if (event.at('role').value === 'user') {
      builder.turn.personSpoke(builder.user(event, event.at('content')));
      this.round = null;
      return;
    }
    this.extendRound(event);
    if (event.at('delta').value !== true) this.text = null;
    builder.append((this.text ??= builder.text(event, null)), event.at('content'));
  }

  private readCall(event: Node): void {
    const name = validateOrShow(this.builder, event, callSchema, 'tool call')?.tool_name;
    if (name === undefined) return;
    this.extendRound(event);
    this.text = null;
    this.builder.call(event, { id: event.at('tool_id'), name, input: event.at('parameters') });
  }

  private readResult(event: Node): void {
    const { builder } = this;
    const id = validateOrShow(builder, event, resultSchema, 'tool result')?.tool_id;
    if (id === undefined) return;
    const error = event.at('error', 'message');
    const output = error.string ? error : event.at('output');
    const status = error.exists ? 'error' : event.at('status').value;
    const end = callEndOf(builder.findCall(id)?.name ?? '', status, output.string ?? '') ?? { status: 'unknown' };
    endCall(builder, event.at('tool_id'), event, { ...end, output });
    this.round = null;
  }

  private readError(event: Node): void {
    const { builder } = this;
    const message = event.at('message');
    const stop = stopIn(message.string ?? '');
    if (stop) builder.turn.responseEnded(this.extendRound(event), stop, message);
    // A warning, such as of a loop, may end the run before the calls in hand are made.
    builder.turn.callsNeverRan(this.round?.calls ?? []);
    if (event.at('severity').value === 'warning') builder.marker(event, 'info', 'Warning', message);
    else endInFailure(builder, 'run', event, 'Error', message, stop);
  }

  /** The one object of `--output-format json`. */
  private readReport(report: Node): void {
    const { builder } = this;
    const response = report.at('response');
    describeSession(builder.trace, report, { session_id: 'Session' });
    builder.turn.working();
    this.round = null;
    this.extendRound(report);
    if (response.string) builder.text(response, response);
    for (const warning of report.at('warnings').items()) builder.marker(warning, 'info', 'Warning', warning);
    readReportStats(builder, report.at('stats'));
    this.end(report, report.at('error').exists);
  }

  private end(result: Node, hasFailed: boolean): void {
    const { builder } = this;
    const error = result.at('error');
    builder.clock.markWork(builder.clock.now);
    this.round = null;
    if (error.at('type').value === 'FatalCancellationError') {
      builder.marker(result, 'interruption', 'Cancelled');
      builder.turn.ended('interrupted');
    } else if (hasFailed && (error.exists || builder.thread.status !== 'failed')) {
      endInFailure(builder, 'run', result, 'The run failed', error.at('message'));
    } else {
      builder.turn.movedOn(builder.note(result, 'Result of the run'));
      builder.saw.failures.add(null);
      if (builder.thread.status !== 'failed') builder.turn.ended('completed');
    }
  }

  private extendRound(event: Node): Round {
    const { builder } = this;
    const { now, lastWorkAt } = builder.clock;
    let { round } = this;
    if (!round) {
      round = this.round = builder.round(event, { model: this.model });
      round.at = lastWorkAt;
      this.text = null;
      builder.turn.movedOn(round);
      builder.turn.working();
    }
    if (now !== null && round.at !== null) builder.clock.time(round, { durationMs: now - round.at, basis: 'elapsed' });
    return round;
  }
}
