// Takes one damaged trace through loading, checking, the queries and a repair, and throws if a promise is broken.
import assert from 'node:assert/strict';
import {
  draftMapping,
  type Inspection,
  type Input,
  previewOf,
  type ReadOptions,
  Refusal,
  Repair,
  checkTrace,
  readTrace,
} from '../../src/core';
import { eachEvent } from '../../src/core/model/placement';
import type { Trace } from '../../src/core/model/trace';
import { eachRun } from '../../src/core/session/each-run';
import { isLoss } from '../../src/core/source/damage';
import { isObject } from '../../src/core/source/node';
import { callEntry } from '../../src/core/views/calls';
import { type FuzzCase, FUZZED_PATH } from './fuzz-cases';
import { answerTo, questionsAbout } from './questions';

/** Every number is one, and every range lies on the lines that the file has. */
function checkAnswer(what: string, answer: unknown, lines: readonly string[]): void {
  const values = [answer];
  for (const value of values) {
    if (typeof value === 'number') assert(Number.isFinite(value), `${what} holds ${value}`);
    if (typeof value !== 'object' || value === null) continue;
    for (const member of Object.values(value)) values.push(member);
    // A config's mistakes lie in the config.
    if (!isObject(value) || (value.path ?? FUZZED_PATH) !== FUZZED_PATH) continue;
    if (typeof value.line !== 'number' || typeof value.column !== 'number') continue;
    const { line, column } = value;
    const [endLine, endColumn] = [Number(value.endLine ?? line), Number(value.endColumn ?? column)];
    const isInside = (at: number, unit: number): boolean => unit >= 1 && unit <= (lines[at - 1]?.length ?? -1) + 1;
    assert(isInside(line, column) && isInside(endLine, endColumn), `${what} has a range outside the file`);
    assert(line < endLine || (line === endLine && column <= endColumn), `${what} has a range that runs backwards`);
  }
}

async function inspect(input: Input, options: ReadOptions): Promise<Inspection | null> {
  try {
    return await checkTrace(await readTrace(input, options), options);
  } catch (error) {
    if (error instanceof Refusal) return null;
    throw error;
  }
}

async function askEverything(inspection: Inspection): Promise<void> {
  const { trace, check } = inspection;
  const file = trace.files[0] ?? assert.fail('the trace has no file');
  for (const { cause } of trace.facts.saw.readerErrors) assert.fail(cause);
  for (const { message } of check.findings) assert(!message.startsWith('The rule failed'), message);

  const { size } = file.bytes;
  const lines = file.text({ start: 0, end: size }).split(/\n|\r(?!\n)/);
  const events = [...eachEvent(trace)];
  for (const { ref } of [...events, ...check.findings].filter(({ ref }) => ref.file === file)) {
    assert(ref.start >= 0 && ref.start <= ref.end && ref.end <= size, 'a reference lies outside the file');
  }
  for (const event of events) if (event.kind === 'call') checkAnswer('calls', callEntry(trace, event), lines);

  const ids = events.map(({ id }) => id);
  for (const question of questionsAbout(events, ids)) {
    checkAnswer(question[0], await answerTo(inspection, question), lines);
  }
}

function lossesIn({ damage, tails }: Trace): number {
  return [...damage, ...tails.values()].filter(isLoss).length;
}

/** A repair adds no damage, and leaves nothing for a second one. */
async function repairTwice(input: Input, trace: Trace, options: ReadOptions): Promise<void> {
  const repair = await Repair.of(input, options);
  if (!repair.isNeeded) return;
  previewOf(repair.original, repair.edits('copy'), repair.report('copy').changes);
  const copy = { ...input, bytes: Buffer.concat([...repair.chunks('copy')]) };
  const mended = (await inspect(copy, options)) ?? assert.fail('the copy is no trace');
  assert(lossesIn(mended.trace) <= lossesIn(trace), 'the repair did damage');
  const fixes = (await Repair.of(copy, options)).report(null).changes.map(({ fix }) => fix);
  assert(fixes.length === 0, `a second repair has work to do: ${fixes.join(', ')}`);
}

/** Resolves to the id of the format that read it, or null if it was refused. */
export async function exercise({ bytes, configText }: FuzzCase): Promise<string | null> {
  const [input, options] = [
    { path: FUZZED_PATH, bytes },
    { linked: false, configText },
  ];
  const inspection = await inspect(input, options);
  if (!inspection) return null;
  const { trace, check } = inspection;
  await askEverything(inspection);
  if (trace.runs.size > 1) for await (const run of eachRun(input, options)) await askEverything(run);
  if (trace.reading === 'inferred') {
    const drafted = await inspect(input, { ...options, configText: draftMapping({ input }) });
    assert.equal(drafted?.trace.calls.length, trace.calls.length, 'the drafted mapping reads other calls');
  }
  if (check.findings.some(({ remedy }) => remedy)) await repairTwice(input, trace, options);
  return trace.format;
}
