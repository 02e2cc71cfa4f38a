import { appendFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { maskKeys } from '../../../src/core/secrets/masking';
import { RULES } from '../../../src/core/rules';
import { Checker } from '../../../src/core/rules/checker';
import { Needles } from '../../../src/core/secrets/needles';
import { OpenTrace } from '../../../src/core/session/open-trace';
import { FAKE_KEY } from '../../support/mutations';
import { assistant, batch, checked, conversation, entries, history, result, session, user } from '../../support/runs';
import { readingOf, sampleText, scratchFile, underlined } from '../../support/traces';

const { prompt, asks, answer, says } = entries;

function verdictOf(rule: string, ...input: Parameters<typeof checked>): string {
  const judgement = checked(...input).inspection.check.judgements.find(({ name }) => name === rule);
  return `${judgement?.verdict}: ${judgement?.reason}`;
}

test('a rule that throws is reported, and the others go on', () => {
  const { trace } = checked(history(user(result('c9'))));
  const check = (): never => {
    throw new Error('out of range');
  };
  const rules = [{ ...RULES[0]!, id: 'broken', check }, ...RULES];
  const { findings, judgements } = new Checker(trace, { rules }).run({ growing: false });
  expect(findings.map(({ rule }) => rule)).toEqual(['broken', 'orphan-result']);
  expect([judgements[0]?.verdict, judgements[0]?.reason]).toEqual([
    'not-evaluated',
    expect.stringContaining('out of range'),
  ]);
});

test.each([
  ['time-order', 'messages.json', 'not-evaluated: The trace records no measured durations.'],
  ['time-order', 'claux.json', 'held: No fault was found.'],
  ['stream-order', 'claux.json', 'not-evaluated: The trace holds no response stream.'],
  ['stream-order', 'anthropic.sse', 'held: No fault was found.'],
  ['orphan-result', 'anthropic.sse', 'not-evaluated: The trace holds no tool results.'],
  ['orphan-result', 'evidence.json', 'not-evaluated: Each result is stored with its call.'],
  ['output-truncated', 'anthropic.request.json', 'not-evaluated: This trace does not record why a response stopped.'],
  ['output-truncated', 'anthropic.sse', 'held: No fault was found.'],
  ['parent-cycle', 'claux.json', 'not-evaluated: The records name no parents.'],
  ['parent-cycle', 'pi.jsonl', 'held: No fault was found.'],
  ['unsafe-overlap', 'pi.jsonl', 'not-evaluated: The trace does not say which tools are read-only.'],
])('%s on %s is %s', (rule, sample, verdict) => {
  expect(verdictOf(rule, sampleText(`formats/${sample}`))).toBe(verdict);
});

test('damage hides the faults that it causes, and no others', () => {
  const turns = ['c1', 'c2', 'c3', 'c4'].flatMap((id) => (id === 'c4' ? [asks(id)] : [asks(id), answer(id)]));
  const torn = session(prompt, ...turns, says).replace(/"toolCall","id":"c1".*/, '');
  expect(checked(torn).problems).toEqual(['invalid-json', 'unanswered-call']);
  expect(verdictOf('orphan-result', torn)).toBe(
    'not-evaluated: What it found follows from a record that could not be read.',
  );
});

test('the config ranks a rule otherwise, or turns it off', () => {
  const trace = history(user(result('c9')));
  const ranked = (severity: string): object => ({ rules: { 'orphan-result': severity } });
  expect(checked(trace, { config: ranked('info') }).findings).toMatchObject([{ severity: 'info' }]);
  expect(checked(trace, { config: ranked('off') }).findings).toEqual([]);
  expect(verdictOf('orphan-result', trace, { config: ranked('off') })).toBe('not-evaluated: The config turns it off.');
});

test("no other finding's message shows a secret, whole or cut short", () => {
  const trace = history(assistant(), user(result(FAKE_KEY), result(`${'padding '.repeat(4)}${FAKE_KEY}`)));
  const { findings } = checked(trace, { config: { rules: { 'secret-exposed': 'off' } } });
  expect(findings).toHaveLength(2);
  for (const { message } of findings) expect(message).toContain('sk-ant-…"');
  expect(maskKeys('a task-list… and sk-learn')).toBe('a task-list… and sk-learn');
});

test('a message that quotes from the middle of a secret does not show it', () => {
  const details = [FAKE_KEY.slice(0, 16), 'lost'].map((text) => ({ type: 'reasoning.text', text }));
  const { findings } = checked({ ...batch(), messages: [assistant({ type: 'reasoning', text: FAKE_KEY, details })] });
  expect(findings.map(({ rule }) => rule)).toEqual(['secret-exposed', 'fragments-mismatch']);
  expect(findings[1]?.message).not.toContain(FAKE_KEY.slice(16, 24));
});

test("a declared invariant's finding does not show a piece of a secret", () => {
  const piece = FAKE_KEY.slice(-24);
  const run = conversation({ name: 'Env', output: FAKE_KEY }, { name: 'Login', input: { token: piece } });
  const config = { invariants: [{ each: { tool: 'Login' }, preceded_by: { tool: 'Ask' }, same: 'token' }] };
  const { findings } = checked(run, { config });
  expect(findings.map(({ rule }) => rule)).toEqual(['secret-exposed', 'declared-invariant']);
  expect(findings[1]?.message).not.toContain(piece);
});

test('a key is found wherever the slices of the scan meet', () => {
  const offset = JSON.stringify(conversation({ output: 'HERE' })).indexOf('HERE');
  for (const before of [0, 1, 2, 3, 20]) {
    const text = JSON.stringify(conversation({ output: ' '.repeat(2 ** 20 - offset - before) + FAKE_KEY }));
    expect(checked(text).findings.map((finding) => [underlined(text, finding), finding.related])).toEqual([
      [FAKE_KEY, []],
    ]);
  }
});

test('needles are found at every offset', () => {
  const needles = ['ab-', 'b-b', 'aaa'];
  const property = fc.property(
    fc.string({ unit: fc.constantFrom('a', 'b', '-', 'x'), maxLength: 40, size: 'max' }),
    (text) => {
      const expected = Array.from(text, (_, index) => index).filter((index) =>
        needles.includes(text.slice(index, index + 3)),
      );
      expect(new Needles(needles).find(Buffer.from(text))).toEqual(expected);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('a log that is appended to in pieces ends with the findings of the whole, and has no others on the way', async () => {
  const loop = ['l1', 'l2', 'l3', 'l4', 'l5'].flatMap((id) => [asks(id, 'toolUse', 'make'), answer(id)]);
  const whole = session(prompt, asks('c1'), answer('c1', `${FAKE_KEY} \ud83d.`), ...loop, asks('c2'), says);
  const config = { invariants: [{ never: { input: 'make', status: 'ok' } }, { eventually: { input: 'c2' } }] };
  const expected = checked(whole, { config }).findings.map(({ rule, location }) => `${rule} ${location.line}`);
  expect(new Set(expected.map((finding) => finding.split(' ')[0])).size).toBe(5);

  const head = whole.indexOf('"id":"e1"');
  const path = scratchFile(whole.slice(0, head));
  const open = new OpenTrace({ path }, { configPath: scratchFile(JSON.stringify(config)) });
  await open.load();
  let found: string[] = [];
  for (let start = head; start < whole.length; start += 37) {
    appendFileSync(path, whole.slice(start, start + 37));
    await open.refresh();
    found = (await open.inspect(readingOf)).findings.map(({ rule, location }) => `${rule} ${location.line}`);
    expect(expected).toEqual(expect.arrayContaining(found));
  }
  expect(found).toEqual(expected);
  open.close();
});
