import { describe, expect, it } from 'vitest';
import { Dice } from '../../support/fuzz-mutations';
import { type Mutant, type MutationName, MUTATIONS, Specimen } from '../../support/mutations';
import { assertMended, chainOf, repaired } from '../../support/repairs';
import { read, sampleText } from '../../support/traces';

const LOGS = ['formats/claude-code.jsonl', 'claude-code-session.jsonl', 'formats/codex.jsonl', 'formats/pi.jsonl'];
const REQUESTS = ['anthropic.request', 'openai-chat', 'openai-responses', 'gemini-api.request', 'bedrock.request'];

const IN_ANY: MutationName[] = [
  'drop a result',
  'drop a call',
  'duplicate a result',
  'duplicate a call',
  "alter a result's id",
  'plant a key',
  'plant half an emoji',
];
const IN_LOGS: MutationName[] = [...IN_ANY, 'drop a record', 'tear a record', 'tear the file'];

const replacingEach = (text: string, pattern: RegExp, by: (found: string) => string): Mutant[] =>
  [...text.matchAll(pattern)].map(({ 0: found, index }) => ({
    site: `byte ${index}`,
    text: text.slice(0, index) + by(found) + text.slice(index + found.length),
  }));
const PARENT = /(?<="parent(?:Uuid|Id)": ?)"[^"]*"/g;

/** Faults of a log's lines and of its chain of parents. */
const OF_LINES: Record<string, (log: string) => Mutant[]> = {
  'join two records': (log) => replacingEach(log, /\n(?=\{)/g, () => ''),
  'name a parent that is gone': (log) => replacingEach(log, PARENT, () => '"gone"'),
  'close a loop of parents': (log) => replacingEach(log, PARENT, () => JSON.stringify(chainOf(log).ids.at(-1))),
};

/** About how many places each fault is planted at. */
const SITES = 6;

const CASES = [
  ...LOGS.map((name) => ({ name, faults: IN_LOGS })),
  ...REQUESTS.map((name) => ({ name: `formats/${name}.json`, faults: IN_ANY })),
];

describe.each(CASES)('repairing $name', ({ name, faults }) => {
  const healthy = sampleText(name);

  it('changes nothing while it is healthy', async () => {
    const { copy, report } = await repaired(healthy);
    expect(report.changes).toEqual([]);
    expect(copy).toBe(healthy);
  });

  it('mends each fault that is planted', async () => {
    const specimen = new Specimen(healthy);
    const dice = new Dice(1);
    let mended = 0;
    const planted = [
      ...faults.map((fault) => [fault, MUTATIONS[fault](specimen, 0.6)] as const),
      ...Object.entries(specimen.isLineBased ? OF_LINES : {}).map(([fault, plant]) => [fault, plant(healthy)] as const),
    ];
    for (const [fault, mutants] of planted) {
      for (const { site, text } of mutants.filter(() => dice.below(mutants.length) < SITES)) {
        const { report } = await assertMended(healthy, text).catch((error: Error) =>
          expect.fail(`${fault}, ${site}: ${error.message}`),
        );
        if (report.changes.length > 0) mended++;
      }
    }
    expect(mended).toBeGreaterThan(1);
  });

  it('mends three faults at once', async () => {
    for (let seed = 1; seed <= 12; seed++) {
      const dice = new Dice(seed);
      let text = healthy;
      for (let planted = 0; planted < 3; planted++) {
        const mutants = MUTATIONS[dice.pick(IN_ANY)](new Specimen(text), 0);
        const next = mutants.length > 0 ? dice.pick(mutants).text : text;
        // With its only call gone, a request may be a plain chat of no known provider.
        if (read(next).trace.format === read(healthy).trace.format) text = next;
      }
      await assertMended(healthy, text).catch((error: Error) => expect.fail(`seed ${seed}: ${error.message}`));
    }
  });
});
