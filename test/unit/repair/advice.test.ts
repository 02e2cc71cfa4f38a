import { expect, test } from 'vitest';
import { runQuery } from '../../../src/core';
import { assistant, log, text, use, user } from '../../support/claude-records';
import { cli } from '../../support/cli';
import { read, type Reading, readSample, sampleText } from '../../support/traces';

const FOR_A_HARNESS = 'In a harness, give every call a result before the next request.';

async function adviceOn({ inspection, problems }: Reading, rule: string): Promise<string | undefined> {
  expect(problems).toContain(rule);
  return (await runQuery(inspection, 'ruleHelp', { rule }))?.fix;
}

test('a repair is advised for a session that it can mend', async () => {
  const session = log([user('Go.'), assistant('m1', use('a')), assistant('m2', text('Done.')), user('More.')]);
  expect(await adviceOn(read(session), 'unanswered-call')).toBe(
    `${FOR_A_HARNESS} To get the session back, repair it: the call is answered as interrupted.`,
  );
});

test('a repair is not advised for the same fault in a format that it cannot mend', async () => {
  expect(await adviceOn(readSample('broken-run.json'), 'unanswered-call')).toBe(FOR_A_HARNESS);
});

test('a repair is advised in any format for what it mends in all', async () => {
  const halved = sampleText('healthy-run.json').replace('"content": "', '"content": "\\ud83d ');
  expect(await adviceOn(read(halved), 'lone-surrogate')).toContain('repair it: the half is removed.');
});

test('SARIF, whose help covers every file, advises no repair', () => {
  const { stdout } = cli(['check', 'samples/broken-run.json', '--format', 'sarif']);
  expect(stdout).toContain(FOR_A_HARNESS);
  expect(stdout).not.toMatch(/repair/i);
});
