import { expect, test } from 'vitest';
import { runQuery } from '../../../src/core/views';
import { assistant, log, result, use, user } from '../../support/claude-records';
import { read, readSample } from '../../support/traces';

test('the outline gives each prompt its time and the calls that followed', async () => {
  const records = [user('first\n  one'), assistant('m', use('a')), result('a'), user('second'), user('third')];
  const { inspection } = read(log(records));
  expect(await runQuery(inspection, 'prompts', { offset: 0, limit: 2 })).toMatchObject({
    total: 3,
    prompts: [
      { text: 'first one', startMs: 0, calls: 1 },
      { text: 'second', startMs: 3000, calls: 0 },
    ],
  });
});

test('each choice of the filter lists as many rows as it promises', async () => {
  const { inspection } = readSample('claude-code-session.jsonl');
  const { kinds, tools, agents } = await runQuery(inspection, 'filterChoices', {});
  const rows = async (filter: object): Promise<number> =>
    (await runQuery(inspection, 'rows', { view: { expanded: [], filter }, offset: 0, limit: 1 })).total;
  expect([kinds.length > 3, tools.length > 1, agents.length]).toEqual([true, true, 1]);
  for (const { kind, count } of kinds) expect(await rows({ kinds: [kind] })).toBe(count);
  for (const { name, count } of tools) expect(await rows({ tools: [name] })).toBe(count);
  expect((await rows({ agent: agents[0]?.id })) + (await rows({ agent: 'main' }))).toBe(
    kinds.reduce((sum, { kind, count }) => sum + (kind === 'note' ? 0 : count), 0),
  );
});
