// The tarball, installed outside the checkout. These need the release build, but no VS Code.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, test } from '@playwright/test';
import manifest from '../../package.json';
import { root } from '../../scripts/lib/checkout';
import { failingCommit } from '../support/failing-commit';
import { connect } from '../support/mcp';

const CLI = 'node_modules/agent-trace-inspector/dist/cli.js';
let project = '';

function node(...args: string[]): { status: number | null; output: string } {
  const env = { PATH: process.env.PATH, HOME: project, NO_COLOR: '1' };
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd: project, env, encoding: 'utf8' });
  return { status, output: stdout + stderr };
}

function write(name: string, content: string): string {
  writeFileSync(path.join(project, name), content);
  return name;
}

test.beforeAll(() => {
  project = mkdtempSync(path.join(tmpdir(), 'library-'));
  // Packed from a copy without the scripts, which would build again under the other suites.
  const source = path.join(project, 'source');
  for (const name of ['dist', '.npmignore', 'samples', 'schemas'])
    cpSync(path.join(root, name), path.join(source, name), { recursive: true });
  write('source/package.json', JSON.stringify({ ...manifest, scripts: {} }));
  write('package.json', '{}');
  const install = `npm pack ./source && npm install --offline --no-audit ./${manifest.name}-${manifest.version}.tgz`;
  const { status, stderr } = spawnSync(install, { cwd: project, shell: true, encoding: 'utf8' });
  expect(status, stderr).toBe(0);
  rmSync(source, { recursive: true });
  symlinkSync(path.join(root, 'node_modules/vitest'), path.join(project, 'node_modules/vitest'), 'junction');
  mkdirSync(path.join(project, 'logs'));
  write(
    'logs/run.jsonl',
    failingCommit().replaceAll('claude-a', 'claude-sonnet-4-5').replace('"tool_use_id":"b"', '"tool_use_id":"x"'),
  );
});

test.afterAll(() => rmSync(project, { recursive: true }));

test("both kinds of module give the CLI's JSON", () => {
  const json = (...args: string[]): unknown => JSON.parse(node(CLI, ...args).output);
  const check = json('check', 'logs/run.jsonl', '--format', 'json') as { files: { findings: unknown[] }[] };
  const expected = [
    ...['summary', 'calls', 'overview', 'profile'].map((name) => json(name, 'logs/run.jsonl', '--json')),
    check,
    check.files[0]!.findings,
    json('runs', 'logs', '--format', 'json'),
  ];
  expect(check.files[0]!.findings).not.toEqual([]);
  const program = `openTrace('logs/run.jsonl').then(async (trace) => {
    const answers = await Promise.all(['summary', 'calls', 'overview', 'profile', 'check', 'findings'].map((name) => trace[name]()));
    trace.close();
    console.log(JSON.stringify([...answers, await readRuns('logs')]));
  });`;
  for (const file of [
    write('a.mjs', `import { openTrace, readRuns } from 'agent-trace-inspector';\n${program}`),
    write('a.cjs', `const { openTrace, readRuns } = require('agent-trace-inspector');\n${program}`),
  ])
    expect(JSON.parse(node(file).output)).toEqual(expected);
});

test('the declarations serve both kinds of module', () => {
  const program = `import { openTrace } from 'agent-trace-inspector';
    export const rounds: Promise<number> = openTrace('x').then(async (trace) => (await trace.summary()).rounds);
    // @ts-expect-error -- the types are no "any"
    void openTrace(1);`;
  const compiler = path.join(root, 'node_modules/typescript/bin/tsc');
  const files = [write('b.mts', program), write('b.cts', program)];
  expect(node(compiler, '--noEmit', '--strict', '--module', 'node16', ...files)).toEqual({ status: 0, output: '' });
});

test("the manual's test passes on a good run, and fails on a violated invariant", () => {
  write('agent.test.mts', /```ts\n([^]*?)```/.exec(readFileSync(path.join(root, 'docs/library.md'), 'utf8'))![1]!);
  write('run.jsonl', failingCommit().replace(' --no-verify', ''));
  expect(node('node_modules/vitest/vitest.mjs', 'run').output).toMatch(/Tests +1 passed/);
  write('run.jsonl', failingCommit());
  const { status, output } = node('node_modules/vitest/vitest.mjs', 'run');
  expect(status).toBe(1);
  expect(output).toContain('declared-invariant');
});

test('the MCP server answers', async () => {
  const server = await connect([CLI, 'mcp', 'logs'], project);
  const { text } = await server.ask('overview', { path: 'run.jsonl' }).finally(() => server.client.close());
  expect(text).toMatch(/≈\$[^]*run\.jsonl:8 risky-command/);
});
