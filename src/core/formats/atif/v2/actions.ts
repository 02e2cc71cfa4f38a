import { oneLine } from '../../../display/text';
import { Fragments, refsOf } from '../../../model/body';
import type { Builder } from '../../../model/builder';
import { epochMs } from '../../../model/clock';
import type { Call, Round } from '../../../model/events';
import type { UsageInput } from '../../../model/usage';
import { decoders } from '../../../source/decoders';
import { type Node, valueAt } from '../../../source/node';
import { amountOf } from '../../shared/validate';

/** Media are named by their addresses, and never fetched. */
function partForDisplay(part: unknown): unknown {
  const [type, uri] = [valueAt(part, 'source', 'media_type'), valueAt(part, 'source', 'uri')];
  if (typeof type !== 'string') return valueAt(part, 'data') ?? { type: 'text', text: valueAt(part, 'text') };
  if (typeof uri === 'string' && uri.startsWith('data:image/')) return { type: 'image', url: uri };
  return { type: 'text', text: `(${oneLine(typeof uri === 'string' ? `${type}: ${uri}` : type, 500)})` };
}

const AS = decoders('atif.v2', { parts: (parts: unknown) => [parts].flat().map(partForDisplay) });

/** One part or a list of them, as it is shown. */
export function contentOf(parts: Node): Node {
  const only = parts.items().length === 1 ? parts.at(0) : parts;
  return only.at('text').string === undefined ? parts.via(AS.parts) : only.at('text');
}

export function usageIn(metrics: Node): UsageInput {
  return {
    inputTokens: amountOf(metrics.at('input_tokens')),
    outputTokens: amountOf(metrics.at('output_tokens')),
    cacheReadTokens: amountOf(metrics.at('cache_read_tokens')),
    cacheWriteTokens: amountOf(metrics.at('cache_write_tokens')),
    costUsd: amountOf(metrics.at('cost_usd')),
  };
}

/** The actions of one trajectory. An action is declared once, and may then be updated any number of times. */
export class Actions {
  /** By the id of the trajectory that each started. */
  readonly delegations = new Map<string | undefined, Call>();
  private readonly withMetrics = new Set<Call>();

  constructor(private readonly builder: Builder) {}

  /** In a stream, the outcome is still to come. */
  declare(action: Node, round: Round | null, isStreamed: boolean): void {
    const { builder } = this;
    const type = action.at('type').string ?? 'tool';
    const host = builder.findCall(action.at('parent_action_id').string) ?? null;
    const hosted = action.at('executor').value === 'provider';
    const uncounted = host !== null || /^(?:system|policy|internal)$/.test(type);
    builder.host = host;
    const call = builder.call(action, {
      id: action.at('action_id'),
      name: action.at('name').string ?? type,
      input: action.at('arguments'),
      round,
      expectsResult: isStreamed && !hosted && !uncounted,
      extra: hosted || uncounted ? { hosted, uncounted } : undefined,
    });
    builder.host = null;
    call.at = epochMs(action.at('start_time').string) ?? call.at;
    this.update(call, action, null);
  }

  /** `at` is the time of the event, if the update has one of its own. */
  update(call: Call, action: Node, at: number | null): void {
    const { builder } = this;
    const delegated = action.at('canonical', 'subagent', 'trajectory_id').string;
    if (delegated) this.delegations.set(delegated, call);
    if (action.at('metrics').exists && !this.withMetrics.has(call)) {
      this.withMetrics.add(call);
      builder.addUsage(usageIn(action.at('metrics')));
    }
    const output = action.at('output', 0).exists ? contentOf(action.at('output')) : null;
    const isRefused = /^(?:rejected|timeout)$/.test(action.at('approval', 'decision').string ?? '');
    const failed = action.at('errored').value === true || call.status === 'error';
    const end = epochMs(action.at('end_time').string) ?? (output ? at : null);
    if (!output && !isRefused && !failed && end === null) return at === null ? undefined : call.alsoAt(action.ref());

    const { output: earlier, resultRef } = call;
    const status = isRefused || call.status === 'denied' ? 'denied' : failed ? 'error' : 'ok';
    const durationMs = end !== null && call.at !== null ? end - call.at : null;
    builder.finish(call, action, {
      status,
      output,
      durationMs,
      basis: action.at('start_time').exists ? 'measured' : 'elapsed',
    });
    if (resultRef) call.alsoAt(resultRef);
    if (!output) call.output = earlier;
    else if (earlier && output.string !== undefined) {
      const fragments = (call.output = earlier instanceof Fragments ? earlier : new Fragments());
      fragments.refs.push(...(fragments === earlier ? [] : refsOf(earlier)), output.ref());
    } else if (earlier) builder.missed(action, call);
  }
}
