// Usage by tool.
import { isWait, toolMsOf } from '../../analysis/time/waits';
import { groupBy } from '../../lists';
import { readBody } from '../../model/body';
import { BodyCache } from '../../model/body-cache';
import { readableOf } from '../../model/content';
import { type Call, statusOf } from '../../model/events';
import type { Trace } from '../../model/trace';
import { isFailure } from '../../model/values';
import { runInSlices } from '../../slices';
import { labelOf } from '../lines';
import { capped } from './capped';
import type { Capped, OutputSize, ToolRow } from './types';

const measured = new BodyCache<number>();

function median(sorted: readonly number[]): number | null {
  const [low, high] = [sorted[(sorted.length - 1) >> 1], sorted[sorted.length >> 1]];
  return low === undefined || high === undefined ? null : (low + high) / 2;
}

function toolRow(calls: [Call, ...Call[]]): ToolRow {
  const failed = calls.filter((call) => isFailure(statusOf(call)));
  const durations = calls.flatMap((call) => toolMsOf(call) ?? []).sort((a, b) => a - b);
  const slowestMs = durations.at(-1) ?? null;
  return {
    name: labelOf(calls[0]),
    id: calls[0].id,
    calls: calls.length,
    failedCalls: calls.every(({ status }) => status === 'unknown') ? null : failed.length,
    firstFailure: failed[0]?.id ?? null,
    timedCalls: durations.length,
    waits: calls.filter(isWait).length,
    totalMs: slowestMs === null ? null : durations.reduce((sum, ms) => sum + ms),
    medianMs: median(durations),
    slowestMs,
    slowest: slowestMs === null ? null : (calls.find((call) => toolMsOf(call) === slowestMs)?.id ?? null),
  };
}

function callsByTool(trace: Trace): Capped<[Call, ...Call[]]> {
  return capped([...groupBy(trace.calls, ({ name }) => name).values()], ({ length }) => length);
}

export function toolRows(trace: Trace): Capped<ToolRow> {
  const { rows, omitted } = callsByTool(trace);
  return { rows: rows.map(toolRow), omitted };
}

function* measureOutputs(trace: Trace): Generator<void, OutputSize[]> {
  const toolIds = new Map(callsByTool(trace).rows.map(([first]) => [first.name, first.id]));
  const sizes = new Map<number, OutputSize & { largestBytes: number }>();
  // In the order of the file, because results that share a record are then parsed once.
  for (const { id, name, output } of trace.calls.slice()) {
    const tool = toolIds.get(name);
    if (!output || tool === undefined) continue;
    const bytes = measured.get(output, () => Buffer.byteLength(readableOf(readBody(output)).text));
    const size = sizes.get(tool) ?? { tool, bytes: 0, largest: id, largestBytes: bytes };
    size.bytes += bytes;
    if (bytes > size.largestBytes) Object.assign(size, { largest: id, largestBytes: bytes });
    sizes.set(tool, size);
    yield;
  }
  return [...sizes.values()].map(({ largestBytes, ...size }) => size);
}

/** The UTF-8 size of each tool's output text. The index keeps no payloads, so this reads every result once. */
export function outputSizes(trace: Trace, signal?: AbortSignal): Promise<OutputSize[]> {
  return runInSlices(measureOutputs(trace), signal);
}
