import { mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inject } from 'vitest';
import { readArguments, readBody } from '../../src/core/model/body';
import { readableOf } from '../../src/core/model/content';
import { statusOf, type TraceEvent } from '../../src/core/model/events';
import { walk } from '../../src/core/model/placement';
import type { Trace } from '../../src/core/model/trace';
import type { CallStatus, EventKind } from '../../src/core/model/values';
import { findingsPage } from '../../src/core/views/findings';
import { Inspection } from '../../src/core/views/inspection';
import { labelOf } from '../../src/core/views/lines';
import { summaryOf } from '../../src/core/views/summary';
import type { FindingView, Summary } from '../../src/core/views/types';
import { Checker } from '../../src/core/rules/checker';
import { type LoadOptions, loadTrace } from '../../src/core/session/loader';

export const SAMPLES = join(import.meta.dirname, '../../samples');

/** The healthy sample of each format, as paths under `samples/`. */
export function formatSamples(): string[] {
  const entries = readdirSync(join(SAMPLES, 'formats'), { withFileTypes: true });
  return entries.filter((entry) => entry.isFile()).map(({ name }) => `formats/${name}`);
}

export function sampleText(name: string): string {
  return readFileSync(join(SAMPLES, name), 'utf8');
}

export { jsonLines } from './json-lines';

/** A new folder, which is removed when the tests end. */
export function scratchFolder(): string {
  return mkdtempSync(join(inject('scratchRoot'), 'test-'));
}

export function scratchFile(content: string | Uint8Array, name = 'trace'): string {
  const path = join(scratchFolder(), name);
  writeFileSync(path, content);
  return path;
}

/** An event as a reader of the transcript sees it. */
export interface Shown {
  kind: EventKind;
  label: string;
  depth: number;
  /** For a call, its output. */
  text: string;
  input?: unknown;
  status?: CallStatus;
  durationMs: number | null;
}

export interface Reading {
  trace: Trace;
  inspection: Inspection;
  summary: Summary;
  /** Every event in reading order, with folds and sub-agents open. */
  events: Shown[];
  findings: FindingView[];
  /** The rules of the errors and warnings, in file order. */
  problems: string[];
}

function show(event: TraceEvent, depth: number): Shown {
  const shown = { kind: event.kind, label: labelOf(event), depth, durationMs: event.durationMs };
  if (event.kind !== 'call') return { ...shown, text: readableOf('body' in event ? readBody(event.body) : '').text };
  return {
    ...shown,
    text: readableOf(readBody(event.output)).text,
    input: readArguments(event.input),
    status: statusOf(event),
  };
}

export function readingOf(inspection: Inspection): Reading {
  const { trace } = inspection;
  const { findings } = findingsPage(inspection, { offset: 0, limit: Infinity, order: 'file' });
  const events = [...walk(trace.main.events)].map(({ event, depth }) => show(event, depth));
  const problems = findings.filter(({ severity }) => severity !== 'info').map(({ rule }) => rule);
  return { trace, inspection, summary: summaryOf(trace), events, findings, problems };
}

function check(trace: Trace): Reading {
  return readingOf(new Inspection(trace, new Checker(trace).run({ growing: false })));
}

/** Reads a text, bytes, or a value written as indented JSON. */
export function read(content: string | Uint8Array | object, options?: LoadOptions): Reading {
  const text =
    typeof content === 'string' || content instanceof Uint8Array ? content : JSON.stringify(content, null, 2);
  return check(loadTrace({ path: 'trace', bytes: Buffer.from(text) }, options));
}

export function readPath(path: string, options?: LoadOptions): Reading {
  return check(loadTrace({ path }, options));
}

export function readSample(name: string, options?: LoadOptions): Reading {
  return readPath(join(SAMPLES, name), options);
}

/** The source text that a finding underlines. */
export function underlined(text: string, { location }: Pick<FindingView, 'location'>): string {
  return text.split('\n')[location.line - 1]?.slice(location.column - 1, location.endColumn - 1) ?? '';
}
