import { expect, test } from 'vitest';
import { largestAdditions } from '../../../src/core/analysis/context/largest';
import { type Agent, builtRun } from '../../support/built-run';
import { said, toolCall } from '../../support/context-run';

function largestAtEnd(fill: (main: Agent) => void): unknown[] {
  const { trace } = builtRun((main) => {
    fill(main);
    main.spend({ inputTokens: 0 });
  });
  return largestAdditions(trace, trace.rounds.at(-1)!, 3).map(({ kind, event, tokens }) => [
    event.kind === 'call' ? event.name : event.kind,
    kind,
    tokens,
  ]);
}

test('measured growth and what has not been sent yet are ranked together', () => {
  expect(
    largestAtEnd((main) => {
      said(main, 'user', 700);
      main.spend({ inputTokens: 1000 });
      toolCall(main, 'Read', 100, 400);
      main.spend({ inputTokens: 2000 });
      toolCall(main, 'Bash', 20, 90_000);
    }),
  ).toEqual([
    ['Bash', 'result', 90_000],
    ['Read', 'result', 800],
    ['user', 'prompt', 700],
  ]);
});

test.each([true, false])('what a compaction dropped is left out; a round has followed it: %s', (isFollowed) => {
  expect(
    largestAtEnd((main) => {
      main.spend({ inputTokens: 1000 });
      toolCall(main, 'Read', 100, 4000);
      main.spend({ inputTokens: 5100 });
      main.compaction();
      if (isFollowed) main.spend({ inputTokens: 3000 });
      said(main, 'user', 50);
    }),
  ).toEqual([['user', 'prompt', 50]]);
});
