// Synthetic OpenTelemetry spans.
import type { Reading } from './traces';

export const START = 1_790_000_000_000_000_001n;
export const CHAT = { 'gen_ai.operation.name': 'chat' };
export const AGENT = { 'gen_ai.operation.name': 'invoke_agent' };
export const spent = (tokens: number): object => ({ 'gen_ai.usage.output_tokens': tokens });
export const tool = (name: string, id?: string): object => ({
  'gen_ai.operation.name': 'execute_tool',
  'gen_ai.tool.name': name,
  'gen_ai.tool.call.id': id,
});

export function span(id: string, parent: string, [from, to]: [number, number], attributes: object = {}): object {
  const time = (ms: number): string => String(START + BigInt(ms) * 1_000_000n);
  const times = { start_time: time(from), end_time: time(to) };
  return { trace_id: 'f1', span_id: id, parent_span_id: parent, name: `span ${id}`, ...times, attributes };
}

export function told({ events }: Reading): string[] {
  return events.flatMap(({ kind, text }) => (text ? `${kind}: ${text}` : []));
}
