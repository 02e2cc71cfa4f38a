// npm run fuzz -- [seconds] [first seed]. The cases run in a child process, so that one which hangs can be named.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fork } from 'node:child_process';
import { exercise } from '../test/support/fuzz';
import { fuzzCase } from '../test/support/fuzz-cases';

type Progress = { seed: number; failure?: string };

const HANG_MS = 20_000;
const FOLDER = join(import.meta.dirname, '../.cache/fuzz');
const [seconds = 120, firstSeed = Date.now() % 1e9] = process.argv.slice(2).map(Number);

async function work(tell: (progress: Progress) => Promise<void>): Promise<void> {
  for (let seed = firstSeed, end = Date.now() + seconds * 1000; Date.now() < end; seed++) {
    await tell({ seed });
    await exercise(fuzzCase(seed)).catch((error: unknown) => {
      const failure = error instanceof Error ? (error.stack ?? error.message) : String(error);
      return tell({ seed, failure: failure.split('\n').slice(0, 4).join('\n') });
    });
  }
  process.disconnect();
}

function supervise(): void {
  const seen = new Set<string>();
  let current = firstSeed;
  const report = (failure: string): void => {
    const { name, bytes, configText } = fuzzCase(current);
    if (seen.has(failure)) return;
    seen.add(failure);
    const path = join(FOLDER, `${current}-${name}`);
    mkdirSync(FOLDER, { recursive: true });
    writeFileSync(path, bytes);
    if (configText) writeFileSync(`${path}.config.json`, configText);
    console.log(`${path}\n${failure}\n`);
  };

  const child = fork(process.argv[1] ?? '', [String(seconds), String(firstSeed), '--child']);
  // It starts with the first case, since a busy machine takes long to load the code.
  let watchdog: NodeJS.Timeout | undefined;
  child.on('message', ({ seed, failure }: Progress) => {
    watchdog = watchdog?.refresh() ?? setTimeout(() => child.kill('SIGKILL'), HANG_MS);
    current = seed;
    if (failure) report(failure);
  });
  child.on('exit', (status) => {
    clearTimeout(watchdog);
    if (status !== 0) report('The case hung, or ended the process.');
    console.log(`Seeds ${firstSeed} to ${current}: ${seen.size} distinct failures.`);
    process.exitCode = seen.size > 0 ? 1 : 0;
  });
}

if (process.argv.includes('--child'))
  void work((progress) => new Promise((sent) => process.send?.(progress, () => sent())));
else supervise();
