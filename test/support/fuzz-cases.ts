// What the fuzzer damages: every way in which a file comes to be read, and the faults that only a refusal brings out.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { strToU8, zipSync } from 'fflate';
import { draftMapping } from '../../src/core';
import { DEMAND_CASES } from '../unit/rules/cases/demands';
import { ENDING_CASES } from '../unit/rules/cases/endings';
import { damageBytes, damageValues, Dice, mutate } from './fuzz-mutations';
import { textOf } from './histories';
import { jsonLines } from './json-lines';
import { shapeOf } from './saved-forms';

export interface FuzzCase {
  name: string;
  bytes: Buffer;
  configText?: string;
}

type Subject = [name: string, text: string];

export const FUZZED_PATH = 'trace';
const FOLDER = join(import.meta.dirname, '../../samples/formats');
const MAX_SUBJECT_CHARS = 20_000;

const SAMPLES = readdirSync(FOLDER, { withFileTypes: true })
  .filter((entry) => entry.isFile())
  .map(({ name }): Subject => [name, readFileSync(join(FOLDER, name), 'utf8')])
  .sort(([a], [b]) => (a < b ? -1 : 1));

const FAULTY = [DEMAND_CASES, ENDING_CASES]
  .flatMap((byRule) => Object.entries(byRule))
  .flatMap(([rule, { fires }]) => Object.values(fires).map(({ trace }) => [rule, textOf(trace)] as const))
  .filter(([, text]) => text.length < MAX_SUBJECT_CHARS)
  .map(([rule, text]): Subject => [
    rule + (text.startsWith('{\n') ? '.json' : /^data:/m.test(text) ? '.sse' : '.jsonl'),
    text,
  ]);

const HOME_MADE: Subject[] = [
  [
    'events.jsonl',
    jsonLines(
      ['a', 'b'].flatMap((run_id, second) =>
        [
          { event: 'user_message', text: 'Water the beds.' },
          { event: 'llm_call', model: 'gpt-5', usage: { input_tokens: 90, output_tokens: 9 }, cost: 0.01 },
          { event: 'thinking', text: 'North first.' },
          { event: 'tool_call', id: 'c1', tool: 'hose', args: { bed: 'north' } },
          { event: 'tool_result', id: 'c1', output: 'wet', ok: true, duration_ms: 40 },
          { event: 'tool.rake.start', payload: { depth: 2 } },
          { event: 'tool.rake.error', payload: 'rock' },
          ...['Do', 'ne.'].map((delta) => ({ event: 'assistant_delta', delta })),
          { event: 'run_end', status: 'success' },
        ].map((record, step) => ({ run_id, ts: 1767258000 + second * 60 + step, ...record })),
      ),
    ),
  ],
  [
    'steps.json',
    textOf({
      goal: 'Water the beds.',
      log: {
        turns: ['north', 'south'].map((bed, minute) => ({
          time: `2026-01-01T09:0${minute}:00Z`,
          thought: `Now ${bed}.`,
          tokens: { prompt_tokens: 50, completion_tokens: 5 },
          tool_calls: [{ name: 'hose', args: { bed }, result: 'wet', elapsed_s: 1.5 }],
        })),
      },
      final_answer: 'Done.',
    }),
  ],
];

function damaged([name, text]: Subject, dice: Dice): FuzzCase {
  return { name, bytes: mutate(text, shapeOf(name), dice) };
}

/** Either the log is damaged, or the mapping that was drafted for it. */
function mapped(dice: Dice): FuzzCase {
  const [name, text] = dice.pick(HOME_MADE);
  const bytes = Buffer.from(text);
  const configText = draftMapping({ input: { path: FUZZED_PATH, bytes } });
  return dice.below(2)
    ? { ...damaged([name, text], dice), configText }
    : { name, bytes, configText: damageValues(configText, 'document', dice) };
}

/** Either a member of the archive is damaged, or the archive itself. */
function archived(dice: Dice): FuzzCase {
  const { samples, ...header } = JSON.parse(readFileSync(join(FOLDER, 'inspect.json'), 'utf8')) as {
    samples: object[];
  };
  const members = [header, ...samples].map((value): Uint8Array => strToU8(textOf(value)));
  const victim = dice.below(members.length * 2);
  const member = members[victim];
  if (member) members[victim] = mutate(Buffer.from(member).toString(), 'document', dice);
  const named = members.map(
    (bytes, index) => [index ? `samples/${index}_epoch_1.json` : 'header.json', bytes] as const,
  );
  const bytes = Buffer.from(
    zipSync(Object.fromEntries(named), { level: dice.pick([0, 6] as const), mtime: '2026-01-01' }),
  );
  return { name: 'inspect.eval', bytes: member ? bytes : damageBytes(bytes, dice) };
}

const inTurn = (subjects: Subject[], turn: number): Subject => subjects[turn % subjects.length] as Subject;

/** Each has its turn, and so has each of its subjects, so any long enough run of seeds covers them all. */
const KINDS: ((dice: Dice, turn: number) => FuzzCase)[] = [
  ...[0, 1, 2, 3].map((lane) => (dice: Dice, turn: number) => damaged(inTurn(SAMPLES, turn * 4 + lane), dice)),
  ...[0, 1].map((lane) => (dice: Dice, turn: number) => damaged(inTurn(FAULTY, turn * 2 + lane), dice)),
  (dice, turn) => damaged(inTurn(HOME_MADE, turn), dice),
  mapped,
  archived,
];

export function fuzzCase(seed: number): FuzzCase {
  const make = KINDS[seed % KINDS.length] as (typeof KINDS)[number];
  return make(new Dice(seed), Math.floor(seed / KINDS.length));
}
