// Usage: npm run test:integration [-- PART_OF_A_FILE_NAME ...]
import { readdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { runTests } from '@vscode/test-electron';
import * as esbuild from 'esbuild';
import { build, root, runScript } from './lib/checkout';
import { ensureDisplay, QUIET_ARGS } from './vscode/desktop';
import { getChromium, getVSCode } from './vscode/install';
import { Profile } from './vscode/profile';

const support = path.join(root, 'test/support/integration');
const bundles = path.join(root, '.cache/integration');

/** Bundles the chosen tests beside the runner, and returns the runner's path. */
async function bundleSuite(filters: string[]): Promise<string> {
  const folder = path.join(root, 'test/integration');
  const tests = readdirSync(folder).filter(
    (name) => name.endsWith('.test.ts') && (filters.length === 0 || filters.some((filter) => name.includes(filter))),
  );
  if (tests.length === 0) throw new Error(`No test in ${folder} matches ${filters.join(' or ')}.`);
  rmSync(bundles, { recursive: true, force: true });
  await esbuild.build({
    entryPoints: [path.join(support, 'runner.ts'), ...tests.map((name) => path.join(folder, name))],
    entryNames: '[name]',
    outdir: bundles,
    bundle: true,
    platform: 'node',
    mainFields: ['module', 'main'],
    external: ['vscode', 'mocha'],
  });
  return path.join(bundles, 'runner.js');
}

runScript(async () => {
  if (!process.env.AGENT_TRACE_VSIX) build();
  const extensionTestsPath = await bundleSuite(process.argv.slice(2));
  const vscode = await getVSCode();
  const profile = Profile.temporary();
  profile.writeSettings();

  let launchArgs = [profile.createWorkspace(), ...profile.args];
  if (vscode.kind === 'desktop') {
    await ensureDisplay();
    launchArgs.push(...QUIET_ARGS);
  } else {
    const launcher = ['--import=tsx', path.join(support, 'code-server-launcher.ts')];
    const programs = [`--prefix=${vscode.prefix}`, `--chromium=${getChromium()}`, `--profile=${profile.folder}`];
    launchArgs = [...launcher, ...programs, ...launchArgs];
  }

  console.log(`Testing in ${vscode.kind === 'desktop' ? vscode.executable : vscode.prefix}`);
  await runTests({
    vscodeExecutablePath: vscode.kind === 'desktop' ? vscode.executable : process.execPath,
    extensionDevelopmentPath: root,
    extensionTestsPath,
    extensionTestsEnv: profile.env,
    launchArgs,
  });
});
