import { expect, test } from 'vitest';
import { type Agent, builtRun } from '../../support/built-run';
import { said } from '../../support/highlights';
import { assistant, log, result, use, user } from '../../support/claude-records';
import { read } from '../../support/traces';

/** A run of 200 seconds, with `fill` between its two rounds. */
function saidOf(fill: (main: Agent) => unknown, lengthMs = 200_000): Promise<string[]> {
  const run = builtRun((main) => {
    main.round(0, 1000);
    fill(main);
    main.round(lengthMs - 1000, 1000);
  });
  return said('dominant-call', run);
}

test('a call that takes most of the run', async () => {
  expect(await saidOf((main) => main.call(1000, 184_000, { name: 'Grep' }))).toEqual([
    'One Grep call took 92% of the run (3 min 4 s)',
  ]);
});

test.each<[string, (main: Agent) => unknown, number?]>([
  ['a small share', (main) => main.call(1000, 70_000)],
  ['a short run', (main) => main.call(1000, 30_000), 33_000],
  ['a question to the person', (main) => main.call(1000, 184_000, { name: 'AskUserQuestion' })],
  ['a sub-agent and its calls', (main) => main.subAgent(main.call(1000, 184_000)).call(2000, 180_000)],
  [
    'a sub-agent that only its result tells of',
    (main) => main.call(1000, 184_000, { output: "Subagent 'help' finished." }),
  ],
  ['a call in the background', (main) => [main.call(1000, 184_000), main.round(5000, 1000)]],
])('is quiet on %s', async (_, fill, lengthMs) => {
  expect(await saidOf(fill, lengthMs)).toEqual([]);
});

test('time between two timestamps may be a wait for approval, and for an edit it is', async () => {
  const at = (time: string): { timestamp: string } => ({ timestamp: `2026-01-14T10:${time}Z` });
  const saidOfCall = (name: string, input: Record<string, string>): Promise<string[]> => {
    const call = { ...assistant('m', use('c', name, input)), ...at('00:20') };
    return said('dominant-call', read(log([user('Go.', at('00:00')), call, result('c', at('03:20'))])).inspection);
  };
  expect(await saidOfCall('Bash', { command: 'make' })).toEqual([
    'One Bash call took 90% of the run (3 min, with any wait for approval)',
  ]);
  expect(await saidOfCall('Write', { file_path: 'a', content: 'b' })).toEqual([]);
});
