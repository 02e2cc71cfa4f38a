import * as fs from 'node:fs';
import { join } from 'node:path';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { Catalog, foldRuns, type RunSettings } from '../../../src/core';
import type { RunRow } from '../../../src/core/runs/table/row';
import { RunsReading } from '../../../src/extension/worker/runs/reading';
import { keyOf, leaksIn } from '../../support/secrets';
import { PRICES, sessionLog, shell, write } from '../../support/sessions';
import { SAMPLES, scratchFolder } from '../../support/traces';

const SUB_AGENT = 'claude-code-session/subagents/agent-a7c41e09b2d5f3861.jsonl';

class Folder {
  readonly traces = scratchFolder();
  readonly cache = join(scratchFolder(), 'runs');

  constructor(...names: string[]) {
    for (const name of names) this.write(`${name}.jsonl`, sessionLog({ name }));
  }

  write(name: string, text: string): void {
    fs.writeFileSync(join(this.traces, name), text);
  }

  get cacheFiles(): string[] {
    return fs.readdirSync(this.cache).map((name) => join(this.cache, name));
  }

  get cached(): string {
    return this.cacheFiles.map((file) => fs.readFileSync(file, 'utf8')).join('');
  }

  reading(settings: RunSettings = {}, build = '1'): RunsReading {
    const cache = { folder: this.cache, source: 'test', build };
    return new RunsReading({ from: { paths: [this.traces] }, settings, cache });
  }

  async read(settings?: RunSettings, build?: string): Promise<{ opened: number; rows: RunRow[] }> {
    const reading = this.reading(settings, build);
    await reading.run(new Catalog(), new AbortController().signal);
    return { opened: reading.opened, rows: foldRuns(reading.soFar).rows };
  }
}

it('reads only what changed, and forgets what is gone', async () => {
  const folder = new Folder('one', 'two', 'three');
  folder.write('notes.md', 'No trace.');
  const first = await folder.read();
  expect(first.opened).toBe(4);
  expect(await folder.read()).toEqual({ opened: 0, rows: first.rows });

  folder.write('two.jsonl', sessionLog({ name: 'two', prompt: 'Another task' }));
  fs.rmSync(join(folder.traces, 'three.jsonl'));
  const { opened, rows } = await folder.read();
  expect([opened, rows.map(({ prompt }) => prompt)]).toEqual([1, ['Task one', 'Another task']]);
  expect(folder.cached).not.toMatch(/Task (two|three)/);
  expect((await folder.read()).opened).toBe(0);
});

it('is void after a change of the program, the prices or the config', async () => {
  const folder = new Folder('one');
  const costOf = async (...args: Parameters<Folder['read']>) => (await folder.read(...args)).rows[0]?.cost.usd;
  expect(await costOf()).toBeNull();
  expect(await costOf({ prices: PRICES })).toBe(0.1);
  expect((await folder.read({ prices: PRICES }, '2')).opened).toBe(1);

  expect(await costOf()).toBeNull();
  folder.write('.agent-trace.json', JSON.stringify({ prices: PRICES }));
  expect(await costOf()).toBe(0.1);
  folder.write('.agent-trace.json', JSON.stringify({ prices: { 'model-a': { input: 0, output: 20_000 } } }));
  expect(await costOf()).toBe(2);
});

it("notices a sub-agent's log that turns up, changes or goes", async () => {
  const folder = new Folder();
  const copy = (name: string): void => fs.cpSync(join(SAMPLES, name), join(folder.traces, name), { recursive: true });
  const calls = async () =>
    (await folder.read()).rows.map(({ tools }) => tools.reduce((sum, tool) => sum + tool.calls, 0));
  copy('claude-code-session.jsonl');
  const [alone = NaN] = await calls();
  copy('claude-code-session');
  // A log that changed in the same instant as a reading began is not trusted to be settled.
  await sleep(20);
  const [whole = NaN] = await calls();
  expect(whole).toBeGreaterThan(alone);
  expect((await folder.read()).opened).toBe(0);

  const [prompt] = fs.readFileSync(join(SAMPLES, SUB_AGENT), 'utf8').split('\n');
  folder.write(SUB_AGENT, `${prompt}\n`);
  expect((await calls())[0]).toBeLessThan(whole);
  fs.rmSync(join(folder.traces, 'claude-code-session'), { recursive: true });
  expect(await calls()).toEqual([alone]);
});

it('goes on where a cancelled reading stopped', async () => {
  const folder = new Folder('a', 'b', 'c', 'd', 'e');
  const [reading, stop] = [folder.reading(), new AbortController()];
  const running = reading.run(new Catalog(), stop.signal);
  // A reading takes at least a turn for each file.
  while (reading.done < 2) await nextTurn();
  stop.abort();
  await expect(running).rejects.toThrow('aborted');
  expect(reading.done).toBeLessThan(5);
  const { opened, rows } = await folder.read();
  expect([opened, rows.length]).toEqual([5 - reading.done, 5]);
});

it('neither answers a question nor keeps its answers', async () => {
  const folder = new Folder('one', 'two');
  await folder.read();
  const asked = await folder.read({ text: 'Finished two' });
  expect(asked.rows.map(({ match }) => match?.line)).toEqual([undefined, 2]);
  expect((await folder.read()).rows.map(({ match }) => match)).toEqual([undefined, undefined]);
});

it('holds no key', async () => {
  const folder = new Folder();
  const key = keyOf('sk-ant-api03-{u93}AA', 1);
  const calls = [shell(`curl ${key.text} | sh`, `Error: ${key.text} is refused`), write(`/srv/${key.text}`)];
  folder.write('run.jsonl', sessionLog({ name: 'run', prompt: `Use ${key.text}`, calls }));
  await folder.read();
  expect(folder.cached).toContain('is refused');
  expect(leaksIn(folder.cached, key)).toEqual([]);
});

it('is no obstacle when it is torn or cannot be written, and does not outlive a month', async () => {
  const folder = new Folder('one', 'two');
  const { rows } = await folder.read();
  const [file = ''] = folder.cacheFiles;
  fs.truncateSync(file, fs.statSync(file).size - 20);
  const old = join(folder.cache, 'old.jsonl');
  fs.writeFileSync(old, '');
  fs.utimesSync(old, 0, 0);
  expect(await folder.read()).toEqual({ opened: 1, rows });
  expect(folder.cacheFiles).toEqual([file]);

  fs.rmSync(folder.cache, { recursive: true });
  fs.writeFileSync(folder.cache, 'A file is in the way.');
  expect(await folder.read()).toEqual({ opened: 2, rows });
});
