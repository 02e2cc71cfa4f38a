import { oneLine } from '../../display/text';
import type { Builder } from '../../model/builder';
import { epochMs } from '../../model/clock';
import type { Call, Round, TraceEvent } from '../../model/events';
import type { ResultInput } from '../../model/inputs';
import type { UsageInput } from '../../model/usage';
import { CALL_STATUSES } from '../../model/values';
import { decoders } from '../../source/decoders';
import { isObject, type Node, valueAt } from '../../source/node';
import { firstAt, firstOf } from '../shared/nodes';
import { stopReasonOf } from '../shared/stop-reason';
import { amountOf } from '../shared/validate';
import { ownField } from './own-fields';
import { callSchema, isIsoTime, metricsSchema, observationSchema, resultSchema } from './schemas';
import type { Validator } from './validator';

/** A pointer to a sub-agent's trajectory, and the call that it answers. */
export interface Delegation {
  reference: Node;
  call: Call | null;
}

function partForDisplay(part: unknown): unknown {
  const [type, path] = [valueAt(part, 'type'), valueAt(part, 'source', 'path')];
  if (typeof path !== 'string' || typeof type !== 'string') return part;
  if (path.startsWith('data:image/')) return { type, url: path };
  return { type: 'text', text: `(${type}: ${oneLine(path, 500)})` };
}

/** Images and sounds are named by their paths, and never fetched. */
const AS = decoders('atif.steps', {
  forDisplay: (parts) => (Array.isArray(parts) ? parts.map(partForDisplay) : parts),
});

function contentOf(node: Node): Node {
  return Array.isArray(node.value) ? node.via(AS.forDisplay) : node;
}

/** ATIF has no field for a failure, so producers say it in `extra`. */
function hasFailed(owner: Node): boolean {
  const extra = owner.at('extra');
  const status = extra.at('invocation', 'status').value;
  return (
    firstOf(extra, 'is_error', 'tool_result_is_error')?.value === true || status === 'failed' || status === 'error'
  );
}

function usageIn(metrics: Node): UsageInput {
  const written = firstOf(metrics.at('extra'), 'cache_creation_input_tokens', 'cache_write_tokens');
  return {
    inputTokens: amountOf(metrics.at('prompt_tokens')),
    outputTokens: amountOf(metrics.at('completion_tokens')),
    cacheReadTokens: amountOf(metrics.at('cached_tokens')),
    cacheWriteTokens: written && amountOf(written),
    costUsd: amountOf(metrics.at('cost_usd')),
  };
}

/** Reads the steps of one trajectory. */
export class Steps {
  constructor(
    private readonly builder: Builder,
    private readonly validator: Validator,
    private readonly model: string | undefined,
  ) {
    builder.pairBy({ strict: true });
  }

  read(step: Node): Delegation[] {
    const { builder, validator } = this;
    validator.checkStep(step);
    if (!isObject(step.value)) {
      if (step.value !== undefined) builder.marker(step, 'damage', 'Unreadable step');
      return [];
    }
    const time = step.at('timestamp').value;
    builder.clock.now = isIsoTime(time) ? epochMs(time) : null;
    const source = step.at('source').string;
    const message = contentOf(step.at('message'));
    if (step.at('is_copied_context').value === true) {
      const isWords = !step.at('tool_calls', 0).exists && !step.at('observation').exists;
      builder.note(step, `Copied context: ${oneLine(source ?? 'step', 20)}`, isWords ? message : null);
      return [];
    }

    const isAgent = source === 'agent' || (source !== 'user' && source !== 'system' && step.at('tool_calls').exists);
    const round = isAgent ? this.readAgent(step, message) : null;
    if (source === 'user') builder.turn.movedOn(builder.user(step, message));
    else if (!isAgent) this.readSystem(step, message);

    const nodes = step.at('tool_calls').items();
    const calls = nodes.flatMap((node) => this.readCall(node, round) ?? []);
    const failed = new Set(nodes.filter(hasFailed).map((node) => node.at('tool_call_id').string));
    if (calls.length === 1 && hasFailed(step)) failed.add(calls[0]?.callId ?? undefined);
    const delegations = this.readObservation(step.at('observation'), calls, failed);
    builder.turn.stated(isAgent && calls.length === 0 && !step.at('observation').exists ? 'completed' : 'unknown');
    return delegations;
  }

  private readSystem(step: Node, message: Node): void {
    const { builder } = this;
    const isCompaction = step.at('extra', 'context_management').exists;
    const label = oneLine(ownField(step, 'label').string ?? (isCompaction ? 'Context compacted' : 'System'));
    const marker = builder.marker(step, isCompaction ? 'compaction' : 'system', label, message);
    if (isCompaction) builder.turn.movedOn(marker, 'compaction');
  }

  /** A step that asked no model, such as a fixed dispatch, is no round. */
  private readAgent(step: Node, message: Node): Round | null {
    const { builder } = this;
    const metrics = step.at('metrics');
    const isDispatch =
      (step.at('llm_call_count').value === 0 && !metrics.exists) || ownField(step, 'no_request').value === true;
    const round = isDispatch ? null : builder.round(step, { model: step.at('model_name').string ?? this.model });
    const label = oneLine(ownField(step, 'label').string ?? 'Step without a model request');
    builder.turn.movedOn(round ?? builder.note(step, label));
    if (round) this.time(round, step);
    if (isObject(metrics.value)) {
      this.validator.fits(metrics, metricsSchema, 'set of metrics');
      if (round) builder.setUsage(round, usageIn(metrics));
      else builder.addUsage(usageIn(metrics));
    }
    const reasoning = step.at('reasoning_content');
    if (reasoning.string) builder.reasoning(reasoning, reasoning);
    if (message.exists && message.value !== '') builder.text(message, message);
    // ATIF has no field for the stop reason either.
    const stop = firstAt(step, [
      ['metrics', 'extra', 'finish_reason'],
      ['extra', 'finish_reason'],
      ['extra', 'stop_reason'],
    ]);
    if (round && stop) builder.saw.stop(round, stopReasonOf(stop.string), stop);
    return round;
  }

  /** A step has one instant and so no durations, except where NeMo adds epoch seconds or an export its own. */
  private time(event: TraceEvent, owner: Node): void {
    const exported = ownField(owner, 'duration_ms').number;
    if (exported !== undefined) {
      const basis = ownField(owner, 'duration_basis').value === 'measured' ? 'measured' : 'elapsed';
      const at = epochMs(ownField(owner, 'started_at').string) ?? event.at;
      return this.builder.clock.time(event, { at, durationMs: exported, basis });
    }
    const invocation = owner.at('extra', 'invocation');
    const start = invocation.at('start_timestamp').number;
    const end = invocation.at('end_timestamp');
    if (start === undefined || end.number === undefined) return;
    const durationMs = Math.round((end.number - start) * 1e6) / 1e3;
    this.builder.clock.time(event, { at: start * 1e3, durationMs, basis: 'measured', ref: end.ref() });
  }

  /** Other producers write `{id, name, arguments}`, which is reported and read all the same. */
  private readCall(node: Node, round: Round | null): Call | null {
    const { builder } = this;
    this.validator.fits(node, callSchema, 'tool call');
    if (!isObject(node.value)) {
      builder.marker(node, 'damage', 'Unreadable tool call');
      return null;
    }
    const tool = firstOf(node, 'function') ?? node;
    const input = firstOf(tool, 'arguments', 'input');
    const call = builder.call(node, {
      id: firstOf(node, 'tool_call_id', 'id') ?? node.at('tool_call_id'),
      name: firstOf(tool, 'function_name', 'name')?.string ?? '(unnamed)',
      input: ownField(node, 'wrapped_arguments').value === true ? input?.at('input') : input,
      round,
      extra: ownField(node, 'uncounted').value === true ? { uncounted: true } : undefined,
    });
    this.time(call, node);
    return call;
  }

  private readObservation(observation: Node, calls: Call[], failed: ReadonlySet<string | undefined>): Delegation[] {
    const { builder, validator } = this;
    if (!observation.exists) return [];
    if (!isObject(observation.value) || !validator.fits(observation, observationSchema, 'observation')) {
      builder.step(observation, 'Observation', firstOf(observation, 'content') ?? observation);
      builder.turn.resultsNotRecorded();
      return [];
    }
    const results = observation.at('results').items();
    const delegations = results.flatMap((result) => {
      const call = this.readResult(result, calls, failed);
      const references = result.at('subagent_trajectory_ref').items();
      return references.map((reference) => ({ reference, call }));
    });
    // A result without an id may answer any of the step's calls, and a call without one may have any result.
    const hasLooseResult = results.some((result) => !result.at('source_call_id').string);
    builder.turn.resultsNotRecorded(hasLooseResult ? calls : calls.filter(({ callId }) => callId === null));
    return delegations;
  }

  private readResult(node: Node, calls: Call[], failed: ReadonlySet<string | undefined>): Call | null {
    const { builder } = this;
    const content = node.at('content');
    if (this.validator.fits(node, resultSchema, 'result')) this.validator.checkParts(content);
    const id = node.at('source_call_id');
    const only = calls.length === 1 ? calls[0] : undefined;
    const call = id.string && only?.callId !== null ? builder.findCall(id.string) : only;
    const isError = hasFailed(node) || failed.has(call?.callId ?? '');
    const stated = CALL_STATUSES.find((status) => status === ownField(node, 'status').value);
    const status = stated ?? (isError ? 'error' : 'ok');
    const result: ResultInput = { status, output: contentOf(content), durationMs: null };

    // A call's content and its sub-agent may be given as two results.
    if (call?.resultRef && !content.exists) call.alsoAt(node.ref());
    else if (call && call === only && !call.output) builder.finish(call, node, result);
    else if (id.string) return builder.result(node, id, result);
    else if (content.exists) builder.step(node, 'Observation', contentOf(content));
    else if (!node.at('subagent_trajectory_ref', 0).exists) builder.note(node, 'Empty result');
    return call ?? null;
  }
}
