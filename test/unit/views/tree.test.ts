import { expect, test } from 'vitest';
import { runQuery } from '../../../src/core/views';
import type { Inspection } from '../../../src/core/views/inspection';
import type { TreeOptions } from '../../../src/core/views/params';
import { type Agent, builtRun } from '../../support/built-run';
import { PROMPT, steps } from '../../support/counting-log';
import { read } from '../../support/traces';

const BY_PROMPT: TreeOptions = { groupBy: 'prompt', sortBy: 'order', failuresOnly: false };

async function rowsOf(
  run: Inspection,
  options: Partial<TreeOptions> = {},
  key: string | null = null,
): Promise<string[]> {
  const nodes = await runQuery(run, 'tree', { options: { ...BY_PROMPT, ...options }, key });
  return nodes.map(({ label, description, status }) => `${label} | ${description} | ${status}`);
}

const run = builtRun((main) => {
  main.call(null, null, { name: 'Setup' });
  main.prompt(0);
  for (const name of ['Grep', 'Read', 'Edit', 'Read', 'Bash', 'Write']) main.call(null, null, { name });
  main.prompt(1);
  main.prompt(2);
  const helper = main.subAgent(main.call(null, null, { name: 'Task' }));
  helper.prompt(3);
  helper.call(null, null, { status: 'error' });
  main.call(null, null);
});

test("a prompt's row says what was done, and counts a sub-agent's failure", async () => {
  expect(await rowsOf(run)).toEqual([
    'Setup |  | ok',
    'Go on. | Read ×2, Grep, Edit, 2 more | null',
    'Go on. | 1 failed · Task, Bash | error',
  ]);
  const last = (await runQuery(run, 'tree', { options: BY_PROMPT, key: null })).at(-1);
  expect(await rowsOf(run, {}, last?.key)).toEqual(['Task | 1 failed inside | ok', 'Bash |  | ok']);
  expect(await rowsOf(run, { failuresOnly: true })).toEqual(['Go on. | 1 failed · Task | error']);
});

test("the path to a sub-agent's call leads through the main agent's prompt", async () => {
  const id = run.trace.calls.find(({ status }) => status === 'error')?.id;
  const path = await runQuery(run, 'treePath', { options: BY_PROMPT, id });
  expect(path.map(({ label }) => label)).toEqual(['Go on.', 'Task', 'Bash']);
});

test("a prompt's row follows a growing run", async () => {
  let agent: Agent | undefined;
  const growing = builtRun((main) => {
    (agent = main).prompt(0);
    main.call(null, null);
  });
  expect(await rowsOf(growing)).toEqual(['Go on. | Bash | null']);
  agent?.call(null, null, { status: 'error' });
  agent?.prompt(1);
  agent?.call(null, null, { name: 'Read' });
  expect(await rowsOf(growing)).toEqual(['Go on. | 1 failed · Bash ×2 | error', 'Go on. | Read | null']);
});

test('a secret in a prompt is masked in its row', async () => {
  const { inspection } = read(PROMPT.replace('Count.', 'https://me:Zq81xv02LmPw73@db.example/a') + steps(0, 1));
  expect((await rowsOf(inspection)).join()).toMatch(/^https:..me:…@/);
});

test.each([
  [2, 31, 'prompt'],
  [2, 30, 'round'],
  [1, 100, 'round'],
])('a run of %i prompts and %i rounds is grouped by %s', async (prompts, rounds, grouping) => {
  const long = builtRun((main) => {
    for (let index = 0; index < prompts; index++) main.prompt(index);
    for (let index = 0; index < rounds; index++) main.round(null, null);
  });
  expect(await runQuery(long, 'suitedGrouping', {})).toBe(grouping);
});
