import path from 'node:path';
import type { Locator, Page } from '@playwright/test';
import { axeFindings, button, expect, tab, test, THEME_NAMES, type Webview } from '../support/browser';
import { hostileLog } from '../support/hostile';
import { expectInert } from '../support/inert';
import { keyOf, leaksIn } from '../support/secrets';
import { conversations, PRICES, type Session, sessionLog, shell, write } from '../support/sessions';

const missing = (file: string) => shell(`cat ${file}`, `cat: ${file}: No such file or directory`);

/** `model-a` costs $0.10, $0.20 and $0.90, and `model-b` $2; `unlisted` has no price. */
const SESSIONS: Session[] = [
  { name: 'ant', day: 1, seconds: 10, outputTokens: 100, calls: [shell('git push'), write('/srv/src/cart.ts')] },
  { name: 'bee', day: 2, seconds: 20, outputTokens: 200, calls: [shell('ls'), missing('/srv/a.txt')] },
  { name: 'cow', day: 3, seconds: 40, outputTokens: 900, calls: [missing('/srv/b/c.txt')] },
  { name: 'doe', day: 4, seconds: 3000, outputTokens: 2000, model: 'model-b' },
  { name: 'elk', day: 4, seconds: 30, model: 'unlisted' },
];

function writeRuns(webview: Webview): { folder: string; fileOf: (name: string) => string } {
  for (const session of SESSIONS) webview.writeFile(`logs/${session.name}.jsonl`, sessionLog(session));
  webview.writeFile('logs/backup/ant.jsonl', sessionLog(SESSIONS[0] ?? { name: '' }));
  webview.writeFile('logs/broken.jsonl.gz', Buffer.from([0x1f, 0x8b, 8, 0, 1, 2, 3, 4, 5, 6, 7, 8]));
  webview.writeFile('.agent-trace.json', JSON.stringify({ prices: PRICES }));
  const folder = path.join(webview.folder, 'logs');
  return { folder, fileOf: (name) => path.join(folder, `${name}.jsonl`) };
}

const table = (page: Page): Locator => page.getByRole('treegrid', { name: 'Runs' });
const line = (page: Page, name: string | RegExp): Locator => table(page).getByRole('row', { name });
const prompts = (page: Page): Locator => table(page).getByText(/^Task /);
const tasks = (...names: string[]): string[] => names.map((name) => `Task ${name}`);
const total = (page: Page, label: string): Locator =>
  page.getByRole('list', { name: 'Totals' }).getByRole('listitem').filter({ hasText: label });

async function choose(page: Page, list: string, option: string): Promise<void> {
  await page.getByRole('combobox', { name: list }).click();
  await page.getByRole('option', { name: option }).click();
}

test('a folder is summed, sorted, grouped and filtered, and stays so after a reload', async ({ webview, page }) => {
  const { folder, fileOf } = writeRuns(webview);
  const host = await webview.showRuns([folder]);
  await expect(total(page, 'Runs')).toHaveText('Runs 5 (1 copy folded)');
  await expect(total(page, 'Total cost')).toHaveText('Total cost ≈$3.20+ (4 known)');
  await expect(total(page, 'Median cost')).toHaveText('Median cost ≈$0.55 (4 known)');

  await button(page, 'Cost').click();
  await expect(prompts(page)).toHaveText(tasks('doe', 'cow', 'bee', 'ant', 'elk'));
  await button(page, 'Cost').click();
  await expect(prompts(page)).toHaveText(tasks('ant', 'bee', 'cow', 'doe', 'elk'));

  await button(page, '1 copy').click();
  await line(page, /backup/).click();
  await line(page, /Task bee/).click();
  await expect
    .poll(() => host.actions)
    .toEqual([fileOf('backup/ant'), fileOf('bee')].map((file) => ({ name: 'open', path: file })));

  await choose(page, 'Group', 'By model');
  await expect(line(page, /^model-a/)).toHaveText(/3 runs · ≈\$1.20 in all.*20 s15–30 s≈\$0.20\$0.15–0.55/);
  await line(page, /^model-a/).click();
  await page.getByRole('textbox', { name: 'Filter the runs' }).fill('task cow');
  await expect(prompts(page)).toHaveText(tasks('cow'));

  await webview.reload();
  await expect(total(page, 'Runs')).toHaveText('Runs 1 of 5');
  await expect(prompts(page)).toHaveText(tasks('cow'));

  await tab(page, 'Not read (1)').click();
  await expect(page.getByRole('list', { name: 'Files not read' })).toHaveText(/^broken.jsonl.gz.*(gzip|compress)/);
});

test('a dot opens its run, and the keyboard picks two runs to compare', async ({ webview, page }) => {
  const { folder, fileOf } = writeRuns(webview);
  const host = await webview.showRuns([folder]);
  await expect(page.getByRole('figure')).toContainText('for 4 of 5 runs');
  // The one run of the second largest model.
  await page.locator('.dots .series-1').hover();
  await expect(page.getByRole('tooltip')).toContainText('Task doe');
  await page.locator('.dots .series-1').click();
  await expect(line(page, /Task doe/)).toHaveAttribute('aria-selected', 'true');

  await table(page).focus();
  for (const key of ['Space', 'End', 'ArrowUp', 'Space', 'Enter']) await page.keyboard.press(key);
  await expect.poll(() => host.actions).toHaveLength(2);
  await button(page, 'Compare').click();
  await expect
    .poll(() => host.actions)
    .toEqual([
      { name: 'open', path: fileOf('doe') },
      { name: 'open', path: fileOf('bee') },
      { name: 'compare', a: { path: fileOf('doe') }, b: { path: fileOf('bee') } },
    ]);
});

test('failures are grouped by their cause, and each leads to its event', async ({ webview, page }) => {
  const { folder, fileOf } = writeRuns(webview);
  const host = await webview.showRuns([folder]);
  await tab(page, 'What fails').click();
  await expect(page.getByRole('row', { name: /^Bash/ }).getByRole('cell')).toHaveText(['3', '4', '2', '50%']);
  await button(page, /^2× Bash cat: path ?: No such file or directory in 2 runs$/).click();
  await button(page, /^bee.jsonl:4 .*a.txt/).click();
  await expect.poll(() => host.actions).toMatchObject([{ path: fileOf('bee'), spot: { line: 4 } }]);
});

test('questions narrow the runs, and a run opens at its answer', async ({ webview, page }) => {
  const { folder, fileOf } = writeRuns(webview);
  const host = await webview.showRuns([folder], 'src/cart.ts');
  await expect(prompts(page)).toHaveText(tasks('ant'));
  await line(page, /Task ant/).click();
  await expect.poll(() => host.actions).toMatchObject([{ path: fileOf('ant'), spot: { line: 4 } }]);
  await page.getByLabel('Changed this file').clear();

  const ask = async (label: string, text: string): Promise<void> => {
    await page.getByLabel(label).fill(text);
    await page.keyboard.press('Enter');
  };
  await ask('Ran this command', '^cat ');
  await expect(prompts(page)).toHaveText(tasks('cow', 'bee'));
  await ask('Since', 'soon');
  await expect(page.getByLabel('Since')).toHaveAttribute('aria-invalid', 'true');
  await ask('Since', '2026-01-03T00:00Z');
  await expect(prompts(page)).toHaveText(tasks('cow'));
  await ask('Ran this command', 'cat (');
  await expect(page.getByRole('alert')).toContainText(/regular expression|pattern/i);
  await ask('Ran this command', '');
  await ask('Said this', 'finished DOE');
  await expect(prompts(page)).toHaveText(tasks('doe'));
  await ask('Said this', 'nobody said so');
  await button(page, 'Show all runs').click();
  await expect(prompts(page)).toHaveCount(5);
});

test('a file of many runs is drawn a window at a time, and keeps its place', async ({ webview, page }) => {
  const file = webview.writeFile('rows.jsonl', conversations(500));
  const host = await webview.showRuns([file]);
  await expect(total(page, 'Mean score')).toHaveText('Mean score 0.5');
  await table(page).press('End');
  const last = line(page, /invoice 499 /);
  await expect(last).toBeInViewport();
  expect(await table(page).getByRole('row').count()).toBeLessThan(50);

  await webview.reload();
  await expect(last).toBeInViewport();
  await last.click();
  const [, traceId] = /rows.jsonl · (.*)/.exec((await last.locator('.cell-path').textContent()) ?? '') ?? [];
  expect(traceId).toBeDefined();
  await expect.poll(() => host.actions).toEqual([{ name: 'open', path: file, traceId }]);
});

test('rows appear while the rest is read, and the reading can be stopped', async ({ webview, page }) => {
  const large = webview.writeFile('large.jsonl', conversations(200_000));
  await webview.showRuns([webview.writeFile('ant.jsonl', sessionLog({ name: 'ant' })), large]);
  await expect(prompts(page)).toHaveText(tasks('ant'));
  await expect(page.getByRole('progressbar', { name: 'Reading the runs' })).toBeVisible();
  await button(page, 'Stop').click();
  await expect(page.getByRole('status')).toHaveText('Stopped after 1 of 2 files');

  webview.writeFile('large.jsonl', sessionLog({ name: 'bee', day: 2 }));
  await button(page, 'Read the rest').click();
  await expect(prompts(page)).toHaveText(tasks('bee', 'ant'));
});

test('hostile text stays text, and keys are masked', async ({ webview, page }) => {
  const key = keyOf('ghp_{a36}', 1);
  const keyed = sessionLog({ name: 'key', prompt: `Use ${key.text}`, calls: [shell('gh', `Error: bad ${key.text}`)] });
  const hostile = hostileLog().replaceAll('"tool_result",', '"tool_result","is_error":true,');
  await webview.showRuns([webview.writeFile('hostile.jsonl', hostile), webview.writeFile('key.jsonl', keyed)]);
  const root = page.locator('#root');
  async function expectSafe(sign: string): Promise<void> {
    await expect(page.getByRole('tabpanel')).toContainText(sign);
    await expectInert(root);
    expect(leaksIn(await page.content(), key)).toEqual([]);
  }
  await line(page, /hostile.jsonl/)
    .getByRole('gridcell')
    .first()
    .hover();
  await expect(page.getByRole('tooltip')).toContainText('<script>');
  await expectSafe('Use ghp_');
  await choose(page, 'Group', 'By task');
  await expectSafe('<script>');
  await tab(page, 'What fails').click();
  await button(page, /Error: bad/).click();
  await button(page, /__proto__/).click();
  await expectSafe('hostile.jsonl:2');
  expect(await page.title()).toBe('Agent Trace Inspector');
});

test('it fits 400 px, and axe finds nothing serious in any theme', async ({ webview, page }) => {
  await webview.showRuns([writeRuns(webview).folder]);
  await choose(page, 'Group', 'By model');
  await line(page, /^model-a/).click();
  await line(page, /Task ant/)
    .getByRole('checkbox')
    .click();
  await button(page, 'Which runs…').click();
  for (const theme of THEME_NAMES) {
    await webview.setTheme(theme);
    expect(await axeFindings(page, { isSeriousOnly: true })).toEqual([]);
  }
  await page.setViewportSize({ width: 400, height: 800 });
  await expect(button(page, 'Findings')).toBeInViewport({ ratio: 1 });
  await tab(page, 'What fails').click();
  await button(page, /^2× Bash/).click();
  expect(await axeFindings(page, { isSeriousOnly: true })).toEqual([]);
});

test('Ctrl+F leads to the filter, and with Alt it does not', async ({ webview, page }) => {
  await webview.showRuns([writeRuns(webview).folder]);
  await table(page).press('ControlOrMeta+Alt+f');
  await expect(table(page)).toBeFocused();
  await table(page).press('ControlOrMeta+f');
  await expect(page.getByRole('textbox', { name: 'Filter the runs' })).toBeFocused();
});

test('a page whose first question fails says why', async ({ webview, page }) => {
  await webview.showRuns([webview.folder], new Error('The folder is gone.'));
  await expect(page.getByRole('alert')).toContainText('The folder is gone.');
});
