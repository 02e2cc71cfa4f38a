// A measurement is `{value, unit, state, method, note}`, and its state says how far to trust the value.
import * as z from 'zod';
import { oneLine } from '../../display/text';
import { formatBytes, formatCount, formatDuration } from '../../display/units';
import type { Builder } from '../../model/builder';
import type { TraceEvent } from '../../model/events';
import { claimsNoValue } from '../../model/observations';
import type { Fact } from '../../model/values';
import { isObject, type Node, numberOf } from '../../source/node';
import { validate } from '../shared/validate';

const measurementSchema = z.object({ value: z.number().nullish(), state: z.string() });
const KNOWN = new Map<string, Pick<Fact, 'label' | 'inHover'>>([
  ['wall_time_ms', { label: 'Wall time' }],
  ['cpu_user_ms', { label: 'CPU time, user', inHover: true }],
  ['cpu_system_ms', { label: 'CPU time, system', inHover: true }],
  ['max_rss_bytes', { label: 'Peak memory', inHover: true }],
  ['gpu_time_ms', { label: 'GPU time' }],
  ['filesystem_read_bytes', { label: 'Read from files' }],
  ['filesystem_write_bytes', { label: 'Written to files' }],
  ['network_bytes', { label: 'Network traffic' }],
  ['process_count', { label: 'Processes' }],
  ['allocated_cpu', { label: 'Allocated CPU' }],
  ['allocated_memory', { label: 'Allocated memory' }],
]);

function isMeasurement(field: string, value: unknown): value is Record<string, unknown> {
  return isObject(value) && (KNOWN.has(field) || ('state' in value && 'value' in value));
}

function amountOf(value: number, unit: unknown): string {
  // Unlike a whole-millisecond timer's, this zero comes with a method that says how coarse it is.
  if (unit === 'ms') return value === 0 ? '0 ms' : formatDuration(value);
  if (unit === 'bytes') return formatBytes(value);
  const amount = Number.isInteger(value) ? formatCount(value) : String(value);
  return typeof unit === 'string' && unit !== 'count' ? `${amount} ${unit.replaceAll('_', ' ')}` : amount;
}

/** The measurements among an object's members, the known ones first. */
export function measurementFacts(holder: unknown): Fact[] {
  if (!isObject(holder)) return [];
  return [...new Set([...KNOWN.keys(), ...Object.keys(holder)])].flatMap((field) => {
    const measurement = holder[field];
    if (!isMeasurement(field, measurement)) return [];
    const { unit, state, method, note } = measurement;
    const value = numberOf(measurement.value);
    return {
      ...(KNOWN.get(field) ?? { label: oneLine(field, 60) }),
      value: value === undefined ? null : amountOf(value, unit),
      state: typeof state === 'string' ? state : undefined,
      note: [method, note].filter((text) => typeof text === 'string').join(' ') || undefined,
    };
  });
}

/** Null unless the value was really measured, in milliseconds. */
export function measuredMs(measurement: Node): number | null {
  const state = measurement.at('state').value;
  const isMeasured = !claimsNoValue(state) && state !== 'representative';
  return isMeasured && (measurement.at('unit').value ?? 'ms') === 'ms'
    ? (measurement.at('value').number ?? null)
    : null;
}

function noteMeasurement(builder: Builder, field: string, node: Node, event?: TraceEvent): void {
  const measurement = validate(builder, node, measurementSchema, 'measurement', event);
  if (!measurement) return;
  const { value = null, state } = measurement;
  const [token, unit] = [node.at('value'), node.at('unit')];
  const places = { ref: token.ref(), stateRef: node.at('state').ref(), unitRef: unit.ref() };
  builder.saw.measurements.push({ ...places, event, field, value, state, unit: unit.string });
  // The clock notes a negative wall time, and a value that is marked as missing is at fault already.
  if (value !== null && value < 0 && field !== 'wall_time_ms' && !claimsNoValue(state))
    builder.saw.badField(token, { holder: 'measurement', field, expected: 'at least 0', event });
}

export function noteMeasurements(builder: Builder, holder: Node, event?: TraceEvent): void {
  if (!isObject(holder.value)) return;
  for (const [field, value] of Object.entries(holder.value)) {
    const isDue = value !== null && KNOWN.has(field);
    if (isDue || isMeasurement(field, value)) noteMeasurement(builder, field, holder.at(field), event);
  }
}
