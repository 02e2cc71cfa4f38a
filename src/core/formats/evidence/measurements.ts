// A measurement is `{value, unit, state, method, note}`, and its state says how far to trust the value.
import { oneLine, quote } from '../../display/text';
import { formatBytes, formatCount, formatDuration } from '../../display/units';
import type { Builder } from '../../model/builder';
import type { TraceEvent } from '../../model/events';
import type { Fact } from '../../model/values';
import { isObject, type Node } from '../../source/node';
import { validate } from '../shared/validate';
import { measurementSchema } from './schemas';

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

const UNIT_IN_NAME = /_(ms|bytes|count)$/;

function isMeasurement(field: string, value: unknown): value is Record<string, unknown> {
  return isObject(value) && (KNOWN.has(field) || ('state' in value && 'value' in value));
}

function claimsNoValue(state: unknown): boolean {
  return state === 'missing' || state === 'unknown';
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
    const { value, unit, state, method, note } = measurement;
    return {
      ...(KNOWN.get(field) ?? { label: oneLine(field, 60) }),
      value: typeof value === 'number' ? amountOf(value, unit) : null,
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

function checkMeasurement(builder: Builder, field: string, node: Node, event?: TraceEvent): void {
  const measurement = validate(builder, node, measurementSchema, 'measurement', event);
  if (!measurement) return;
  const { value = null, state } = measurement;
  const name = quote(field);
  const unit = node.at('unit').string;
  const dueUnit = UNIT_IN_NAME.exec(field)?.[1];
  const related = [{ ref: node.at('state').ref(), message: `The state is ${quote(state)}` }];
  if (value !== null && claimsNoValue(state)) {
    const message = `${name} is marked ${state} but has the value ${value}, so one of the two is wrong.`;
    builder.fault('evidence-mismatch', node.at('value'), message, { event, related });
  } else if (value === null && (state === 'observed' || state === 'derived')) {
    const message = `${name} is marked ${state} but has no value, so it claims evidence that is not there.`;
    builder.fault('evidence-mismatch', node.at('value'), message, { event, related });
  } else if (dueUnit && unit !== undefined && unit !== dueUnit) {
    const message = `${name} has the unit ${quote(unit)} where its name says "${dueUnit}", so its scale is in doubt.`;
    builder.fault('evidence-mismatch', node.at('unit'), message, { event });
  } else if (value !== null && value < 0 && field !== 'wall_time_ms') {
    // A negative wall time is the clock's to report.
    builder.fault('invalid-field', node.at('value'), `${name} is ${value}, but can't be negative.`, { event });
  }
}

export function checkMeasurements(builder: Builder, holder: Node, event?: TraceEvent): void {
  if (!isObject(holder.value)) return;
  for (const [field, value] of Object.entries(holder.value)) {
    const isDue = value !== null && KNOWN.has(field);
    if (isDue || isMeasurement(field, value)) checkMeasurement(builder, field, holder.at(field), event);
  }
}
