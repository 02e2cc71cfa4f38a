import { expect, test } from 'vitest';
import { changed, conditionsOf } from '../../../src/webview/filters/filter-words';
import { type Context, indexOfCurrent } from '../../../src/webview/search/current-match';

const around = (text: string): Context => ({ before: text.split('§')[0] ?? '', after: text.split('§')[1] ?? '' });

test.each([
  [
    'by its words, without their Markdown',
    ['Run § first', 'and then call § again'],
    'and **then** call `§` again',
    0,
    1,
  ],
  ['by its number among equal lines', ['same old § line', 'same old § line'], 'same old § line', 1, 1],
  ['as a whole argument', ['path\n§\nnext'], '§', 0, 0],
  ['to be missing, where only others show', ['the first § of all'], 'far below, a § is hidden', 1, -1],
])('the current match is known %s', (_, shown, wanted, occurrence, index) => {
  expect(indexOfCurrent(shown.map(around), { ...around(wanted), occurrence })).toBe(index);
});

test('a filter is worded, and is off once its last condition goes', () => {
  const filter = { tools: ['Bash', 'Edit'], failuresOnly: true, agent: 0, minDurationMs: 1000 };
  expect(conditionsOf(filter, [{ id: 0, label: 'Explore' }])).toEqual([
    'Bash or Edit',
    'failures',
    'Explore',
    'at least 1 s',
  ]);
  expect(changed({ kinds: [], failuresOnly: true }, { failuresOnly: false })).toBeNull();
  expect(changed(null, { agent: 0 })).toEqual({ agent: 0 });
});
