// Runs every check in two lanes: one holds the only VS Code, which mostly waits, and the other the work for a processor.
import { spawn } from 'node:child_process';
import path from 'node:path';
import { ensureThemes } from '../test/support/browser/themes';
import { root, runScript } from './lib/checkout';
import { getChromium, getVSCode } from './vscode/install';
import { Profile } from './vscode/profile';

interface Outcome {
  script: string;
  hasPassed: boolean;
  seconds: number;
  output: string;
}

const REPEATED_CHARS = 6000;
const outcomes: Outcome[] = [];

const resultLine = ({ script, hasPassed, seconds }: Outcome): string =>
  `${script} ${hasPassed ? 'passed' : 'FAILED'} in ${seconds} s`;

/** Runs an npm script. Its output is printed whole when it ends, so that two never mix. */
async function stage(script: string, ...args: string[]): Promise<boolean> {
  console.log(`Started ${script}`);
  const start = Date.now();
  const command = ['npm run --silent', script, '--', ...args.map((arg) => `"${arg}"`)].join(' ');
  const child = spawn(command, { cwd: root, shell: true, stdio: ['ignore', 'pipe', 'pipe'] });
  const output: Buffer[] = [];
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (data: Buffer) => output.push(data));
  const hasPassed = (await new Promise((resolve) => child.once('close', resolve))) === 0;
  const seconds = Math.round((Date.now() - start) / 1000);
  const outcome = { script, hasPassed, seconds, output: Buffer.concat(output).toString() };
  outcomes.push(outcome);
  console.log(`\n== ${resultLine(outcome)}\n${outcome.output}`);
  return hasPassed;
}

runScript(async () => {
  // Installs come first, so that no two stages make the same one.
  await getVSCode();
  getChromium();
  const vsix = path.join(Profile.temporary().folder, 'extension.vsix');
  // With a package at hand no suite builds, so all of them test the release build and none rewrites `dist/`.
  process.env.AGENT_TRACE_VSIX = vsix;
  const prepared = stage('package', vsix).then(async (isPackaged) => {
    if (isPackaged) await ensureThemes();
    return isPackaged;
  });

  async function inVSCode(): Promise<void> {
    if (!(await prepared)) return;
    for (const script of ['test:e2e', 'test:integration']) await stage(script);
  }
  async function onProcessor(): Promise<void> {
    for (const script of ['typecheck', 'format:check', 'lint', 'test:unit']) await stage(script);
    if (await prepared) await stage('test:browser');
  }
  await Promise.all([inVSCode(), onProcessor()]);

  const failed = outcomes.filter(({ hasPassed }) => !hasPassed);
  // Again, since many a log keeps only its end.
  for (const { script, output } of failed) console.log(`== The end of ${script}\n${output.slice(-REPEATED_CHARS)}`);
  console.log(outcomes.map(resultLine).join('\n'));
  if (failed.length > 0) process.exitCode = 1;
});
