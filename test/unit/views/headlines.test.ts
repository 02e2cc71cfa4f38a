import { expect, test } from 'vitest';
import { describeCall, narrowHeadline } from '../../../src/core/views/cards';
import { assistant, log, user } from '../../support/claude-records';
import { read } from '../../support/traces';

test.each([
  ['src/split.ts', 'src/split.ts'],
  ['/srv/projects/orchard/lib/harvest.ts', '…/harvest.ts'],
  ['/srv/projects/orchard/lib/fruit/', '…/fruit/'],
  ['C:\\projects\\orchard\\lib\\harvest.ts', '…\\harvest.ts'],
  ['a-very-long-name-with-no-folder.ts', 'a-very-long-name-with-no-folder.ts'],
])('in a narrow column, %s reads %s', (path, short) => {
  const block = { type: 'tool_use', id: 't', name: 'Read', input: { file_path: path } };
  const { calls } = read(log([user('go'), assistant('m', block)])).trace;
  expect(calls.map((call) => [describeCall(call).headline, narrowHeadline(call)])).toEqual([[path, short]]);
});
