import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';
import { SAMPLES, scratchFolder } from '../../support/traces';

// In a process of its own, as other tests have loaded the price list in this one.
const SCRIPT = `
import { OpenTrace } from './src/core';
import { createJobs } from './src/extension/worker/jobs';
const queries = [];
OpenTrace.prototype.query = async (name) => queries.push(name);
const hasList = () => Object.keys(require.cache).some((path) => path.includes('genai-prices'));
const reading = { input: { path: process.argv[2] }, options: {} };
createJobs(() => {}).read(reading).then(({ failure }) => {
  const atReply = hasList();
  setImmediate(() => console.log(JSON.stringify({ failure, atReply, afterwards: hasList(), queries })));
});`;

test('opening a trace loads the price list after its reply, and prices nothing', () => {
  const outfile = join(scratchFolder(), 'jobs.cjs');
  const stdin = { contents: SCRIPT, resolveDir: process.cwd() };
  buildSync({
    stdin,
    bundle: true,
    platform: 'node',
    mainFields: ['module', 'main'],
    external: ['@pydantic/genai-prices'],
    outfile,
  });
  const printed = execFileSync(process.execPath, [outfile, join(SAMPLES, 'healthy-run.json')], {
    env: { NODE_PATH: join(process.cwd(), 'node_modules') },
    encoding: 'utf8',
  });
  expect(JSON.parse(printed)).toEqual({ failure: null, atReply: false, afterwards: true, queries: [] });
});
