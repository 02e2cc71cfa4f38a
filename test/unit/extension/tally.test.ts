import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CONFIG_NAME } from '../../../src/core/config/discovery';
import { ProblemTally } from '../../../src/extension/problems/tally';
import { checkFile } from '../../../src/extension/worker/checks';
import { sampleText, scratchFolder } from '../../support/traces';

test("a folder check counts each trace's violation, and the config's mistakes once", async () => {
  const folder = scratchFolder();
  writeFileSync(
    join(folder, CONFIG_NAME),
    '{ "invariants": [{ "max_tool_calls": 0 }, { "max_tool_call": 1 }, { "max_tool_call": 1 }] }',
  );
  const tally = new ProblemTally();
  const errors: number[] = [];
  for (const name of ['a.json', 'b.json', 'c.json']) {
    const path = join(folder, name);
    writeFileSync(path, sampleText('healthy-run.json'));
    tally.add(await checkFile({ path, options: {} }));
    errors.push(tally.counts.error);
  }
  expect(errors).toEqual([3, 4, 5]);
});
