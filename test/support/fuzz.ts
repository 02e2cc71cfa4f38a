// Takes one damaged trace through loading, checking and the queries, and throws if a promise is broken.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { previewOf, Repair } from '../../src/core';
import { eachEvent } from '../../src/core/model/placement';
import type { Trace } from '../../src/core/model/trace';
import { callEntry } from '../../src/core/views/calls';
import { Inspection } from '../../src/core/views/inspection';
import { Checker } from '../../src/core/rules/checker';
import { loadTrace } from '../../src/core/session/loader';
import { isLoss } from '../../src/core/source/damage';
import { isObject } from '../../src/core/source/node';
import { Refusal } from '../../src/core/source/refusal';
import { Dice, mutate } from './fuzz-mutations';
import { answerTo, questionsAbout } from './questions';
import { shapeOf } from './saved-forms';

const FOLDER = join(import.meta.dirname, '../../samples/formats');
const SAMPLES = readdirSync(FOLDER, { withFileTypes: true })
  .filter((entry) => entry.isFile())
  .map(({ name }) => ({ name, text: readFileSync(join(FOLDER, name), 'utf8') }))
  .sort((a, b) => (a.name < b.name ? -1 : 1));

/** The samples take turns, so any run of seeds covers every reader. */
export function fuzzCase(seed: number): { sample: string; bytes: Buffer } {
  const { name, text } = SAMPLES[seed % SAMPLES.length] ?? assert.fail('There are no samples.');
  return { sample: name, bytes: mutate(text, shapeOf(name), new Dice(seed)) };
}

/** Every number is one, and every range lies on the lines that the file has. */
function checkAnswer(what: string, answer: unknown, lines: readonly string[]): void {
  const values = [answer];
  for (const value of values) {
    if (typeof value === 'number') assert(Number.isFinite(value), `${what} holds ${value}`);
    if (typeof value !== 'object' || value === null) continue;
    for (const member of Object.values(value)) values.push(member);
    if (!isObject(value) || typeof value.line !== 'number' || typeof value.column !== 'number') continue;
    const { line, column } = value;
    const [endLine, endColumn] = [Number(value.endLine ?? line), Number(value.endColumn ?? column)];
    const isInside = (at: number, unit: number): boolean => unit >= 1 && unit <= (lines[at - 1]?.length ?? -1) + 1;
    assert(isInside(line, column) && isInside(endLine, endColumn), `${what} has a range outside the file`);
    assert(line < endLine || (line === endLine && column <= endColumn), `${what} has a range that runs backwards`);
  }
}

function load(bytes: Buffer): Trace | null {
  try {
    return loadTrace({ path: 'trace', bytes }, { linked: false });
  } catch (error) {
    if (error instanceof Refusal) return null;
    throw error;
  }
}

export async function exercise(bytes: Buffer): Promise<'read' | 'refused'> {
  const trace = load(bytes);
  const file = trace?.files[0];
  if (!trace || !file) return 'refused';
  const check = new Checker(trace).run({ growing: false });
  for (const { cause } of trace.facts.saw.readerErrors) assert.fail(cause);
  for (const { message } of check.findings) assert(!message.startsWith('The rule failed'), message);

  const { size } = file.bytes;
  const lines = file.text({ start: 0, end: size }).split(/\n|\r(?!\n)/);
  const events = [...eachEvent(trace)];
  for (const { ref } of [...events, ...check.findings]) {
    assert(ref.start >= 0 && ref.start <= ref.end && ref.end <= size, 'a reference lies outside the file');
  }
  for (const event of events) if (event.kind === 'call') checkAnswer('calls', callEntry(trace, event), lines);

  const inspection = new Inspection(trace, check);
  const ids = events.map(({ id }) => id);
  for (const question of questionsAbout(events, ids)) {
    checkAnswer(question[0], await answerTo(inspection, question), lines);
  }
  return 'read';
}

/** A repair adds no damage, and leaves nothing for a second one. */
export async function exerciseRepair(bytes: Buffer): Promise<void> {
  const trace = load(bytes);
  if (!trace) return;
  const repair = await Repair.of({ path: 'trace', bytes }, { linked: false });
  if (!repair.isNeeded) return;
  previewOf(repair.original, repair.edits('copy'), repair.report('copy').changes);
  const copy = Buffer.concat([...repair.chunks('copy')]);
  const lossesIn = ({ damage, tails }: Trace): number => [...damage, ...tails.values()].filter(isLoss).length;
  assert(lossesIn(load(copy) ?? assert.fail('the copy is no trace')) <= lossesIn(trace), 'the repair did damage');
  const again = await Repair.of({ path: 'trace', bytes: copy }, { linked: false });
  assert.deepEqual(
    again.report(null).changes.map(({ fix }) => fix),
    [],
    'a second repair has work to do',
  );
}
