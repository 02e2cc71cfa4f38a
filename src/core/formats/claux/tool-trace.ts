// `tool_trace` holds a second copy of each finished call, with its times.
import { isDeepStrictEqual } from 'node:util';
import type { Builder } from '../../model/builder';
import { amend, type Call } from '../../model/events';
import type { CallCopies } from '../../model/observations';
import type { CallStatus } from '../../model/values';
import type { Node, Ref } from '../../source/node';
import { validate } from '../shared/validate';
import { toolEntrySchema } from './schemas';

export interface ToolEntry {
  ref: Ref;
  id: string | undefined;
  startMs: number | null;
  isValid: boolean;
}

/** A call that was stopped before it began takes no time to speak of. */
const NEVER_STARTED_MS = 5;

export function statusOfError(output: string, durationMs: number | null): CallStatus {
  // A shell's own "Permission denied" comes with an exit code.
  if (output.startsWith('Permission denied') && !output.includes('Exit code:')) return 'denied';
  if (output.startsWith('Interrupted by user.')) return (durationMs ?? 0) < NEVER_STARTED_MS ? 'not-run' : 'error';
  return /^(?:Skipped: superseded by|Not executed:)/.test(output) ? 'not-run' : 'error';
}

export function indexEntry(builder: Builder, node: Node): ToolEntry {
  const isValid = validate(builder, node, toolEntrySchema, 'tool_trace entry') !== undefined;
  return { ref: node.ref(), id: node.at('id').string, startMs: node.at('started_after_ms').number ?? null, isValid };
}

/** Times in a sub-agent's report count from its own start, which is `originMs`. */
export function timeCall(builder: Builder, call: Call, entry: Node, originMs: number | null = 0): void {
  const start = entry.at('started_after_ms');
  const duration = entry.at('duration_ms');
  const at = start.number === undefined || start.number < 0 || originMs === null ? null : originMs + start.number;
  builder.clock.time(call, { at, durationMs: duration.number ?? null, basis: 'measured', ref: duration.ref() });
  const stated = entry.at('read_only').value;
  const readOnly = typeof stated === 'boolean' ? stated : undefined;
  amend(call, { startRef: start.ref(), durationRef: duration.ref(), readOnly });
}

/** A call that only the trace knows: its message was compacted away, or it is a sub-agent's. */
export function callFromEntry(builder: Builder, entry: Node, originMs: number | null = 0): Call {
  const name = entry.at('name').string ?? 'unnamed tool';
  const call = builder.call(entry, { id: entry.at('id').string ?? null, name, input: entry.at('input') });
  timeCall(builder, call, entry, originMs);
  finishFromEntry(builder, call, entry);
  return call;
}

export function finishFromEntry(builder: Builder, call: Call, entry: Node): void {
  const output = entry.at('output');
  const status = entry.at('is_error').value === true ? statusOfError(output.string ?? '', call.durationMs) : 'ok';
  builder.finish(call, entry, { status, output });
}

/** Joins the two copies of a call, and notes the first field in which they differ. */
export function joinCopies(builder: Builder, call: Call, entry: Node, use: Node, result: Node | null): void {
  call.alsoAt(entry.ref());
  const copies = {
    name: use.at('name'),
    input: use.at('input'),
    output: result?.at('content'),
    is_error: result?.at('is_error'),
  };
  for (const [field, copy] of Object.entries(copies)) {
    const { value } = entry.at(field);
    if (!copy) continue;
    const isSame = field === 'is_error' ? (value === true) === (copy.value === true) : isSameJson(value, copy.value);
    if (!isSame) return noteCopies(builder, call, entry.at(field).ref(), { field, other: copy.ref() });
  }
  builder.saw.callCopies.add(null);
}

export function noteCopies(builder: Builder, call: Call, ref: Ref, difference: CallCopies['difference']): void {
  builder.saw.callCopies.add({ ref, event: call, call, list: 'tool_trace', difference });
}

/** The tolerant parser makes objects without a prototype, which a strict comparison would tell apart. */
function isSameJson(a: unknown, b: unknown): boolean {
  try {
    return isDeepStrictEqual(a, b) || isDeepStrictEqual(structuredClone(a), structuredClone(b));
  } catch {
    // Nested too deeply to compare, which is no proof of a difference.
    return true;
  }
}
