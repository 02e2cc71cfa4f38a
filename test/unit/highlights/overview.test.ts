import { expect, test } from 'vitest';
import { runQuery } from '../../../src/core/views';
import { overviewOf } from '../../../src/core/views/overview';
import { cli } from '../../support/cli';
import { exportPath, KEY, KEY_BODY } from '../../support/exports';
import { edits, fails, overviewAfter, runs } from '../../support/highlights';
import { assistant, conversation, history, result, text, textOf, use, user } from '../../support/runs';
import { jsonLines, read, scratchFile } from '../../support/traces';

const RISKY = ['pkill a', 'git push -f', 'git reset --hard', 'reboot', 'rm -r src', 'git commit -n'];
const eventful = conversation(
  edits('a.py'),
  runs('pytest | tail', '1 failed in 1s'),
  ...RISKY.map((each) => runs(each)),
);

test('a dull run is told without highlights', async () => {
  const steps = [edits('a.py'), edits('./a.py'), edits('b.py'), fails(edits('c.py')), runs('pytest', '3 passed in 1s')];
  expect(await overviewAfter(...steps)).toMatchObject({
    title: 'Go.',
    request: 'Go.',
    lastAnswer: 'Finished.',
    lastAction: null,
    filesChanged: 2,
    lastTest: { outcome: 'passed', words: '3 passed', command: 'pytest' },
    highlights: [],
  });
});

test('a run that ends on a call has a last action', async () => {
  const { inspection } = read(history(assistant(text('Looking.'), use('c')), user(result('c', 'no', true))));
  expect(await overviewOf(inspection)).toMatchObject({
    lastAnswer: 'Looking.',
    lastAction: { tool: 'Bash', text: 'echo c', status: 'error' },
    lastTest: null,
  });
});

test("the header's title falls back on the request, and the summary's does not", async () => {
  expect(await runQuery(read(eventful).inspection, 'header', {})).toMatchObject({
    title: 'Go.',
    summary: { title: null },
  });
});

test('five highlights are shown, and one kind does not crowd out the others', async () => {
  const { highlights, highlightCount } = await overviewOf(read(eventful).inspection);
  expect(highlightCount).toBe(8);
  expect(highlights.map(({ kind }) => kind)).toEqual([
    'risky-command',
    'untested-change',
    'hidden-failure',
    'risky-command',
    'risky-command',
  ]);
});

test('runs that are read together have no streak and no ending in common', async () => {
  const rows = jsonLines([1, 2, 3].map(() => conversation(fails('git push -f'))));
  expect(await overviewOf(read(rows).inspection)).toMatchObject({
    runs: 3,
    title: null,
    lastAnswer: null,
    highlights: [{ kind: 'risky-command' }],
  });
});

test('a cancelled overview rejects', async () => {
  await expect(overviewOf(read(eventful).inspection, {}, AbortSignal.abort())).rejects.toThrow('aborted');
});

test('the command line places each highlight, and lists the rest on request', () => {
  const source = textOf(eventful);
  const { highlights } = JSON.parse(cli(['overview', '-', '--json', '--all'], source).stdout) as {
    highlights: { line: number }[];
  };
  const line = source.split('\n').findIndex((each) => each.includes('"id": "c4"')) - 1;
  expect(highlights).toHaveLength(8);
  expect(highlights[0]).toEqual({
    kind: 'risky-command',
    text: 'Forced push: git push -f',
    path: '-',
    line,
    related: [],
  });
  const { stdout } = cli(['overview', '-'], source);
  expect(stdout).toContain(`• Forced push: git push -f  line ${line}\n`);
  expect(stdout).toContain('Last test    failed (1 failed) · pytest');
  expect(stdout).toContain('and 3 more, which --all lists');
});

const leaky = {
  ...history(),
  messages: [
    user(text(`${'Please '.repeat(11)}${KEY}`)),
    assistant(text(`<b>Using</b> ${KEY}`), use('a', 'Bash', { command: `git push -f https://example.com/${KEY}` })),
    user(result('a')),
    assistant(use('b', 'Bash', { command: 'cd /home/jo/orchid && rm -r plans; echo done' })),
    user(result('b')),
  ],
};

test('no key is shown, even where a text is clipped', async () => {
  const overview = JSON.stringify(await overviewOf(read(leaky).inspection));
  expect(overview).toContain('Forced push');
  expect(overview).not.toContain(KEY_BODY.slice(0, 6));
});

test.each(['markdown', 'html'] as const)('a redacted %s export masks its overview before clipping it', async (form) => {
  const patterns = ['orchid && rm -r \\w+'];
  const { text: page } = await exportPath(scratchFile(textOf(leaky)), { form, redact: true, patterns });
  expect(page).toMatch(/Last answer.*Last action.*Highlights.*Forced push.*Recursive delete/s);
  for (const hidden of [KEY_BODY.slice(0, 6), '/jo/', 'plans']) expect(page).not.toContain(hidden);
  expect(page).not.toMatch(/(?<!\\)<b>Using/);
});

test('each link of an exported overview leads to an event of the page', async () => {
  const { text: page } = await exportPath(scratchFile(textOf(eventful)), { form: 'html' });
  const targets = Array.from(page.matchAll(/<a href="#(e\d+)"/g), ([, id]) => id);
  expect(targets).toHaveLength(7);
  for (const id of targets) expect(page).toContain(`id="${id}"`);
});
