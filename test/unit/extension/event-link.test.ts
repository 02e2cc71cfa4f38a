import { expect, test } from 'vitest';
import { addressIn, linkTo } from '../../../src/extension/navigation/event-link';

test('a link reads plainly', () => {
  expect(linkTo({ path: 'logs/run.jsonl', line: 12, column: 3 }, 'vscode', 'a.b')).toBe(
    'vscode://a.b/event?path=logs/run.jsonl&line=12&column=3',
  );
});

test('any name survives the decoding that VS Code does first', () => {
  const address = { path: 'a b/R&D+50%25 #1=é?.jsonl', in: '../x&y.jsonl', trace: 'task 1&line=9', line: 2, column: 7 };
  expect(addressIn(decodeURIComponent(new URL(linkTo(address, 'vscode', 'a.b')).search.slice(1)))).toEqual(address);
});

test.each(['', 'path=a', 'line=1', 'path=a&line=0', 'path=a&line=x'])('"%s" is no link', (query) => {
  expect(() => addressIn(query)).toThrow('no link to an event');
});
