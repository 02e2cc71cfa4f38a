import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import type { Locator } from '@playwright/test';
import { PROMPT, SLOW_PATTERN, steps } from '../support/counting-log';
import { KEY } from '../support/exports';
import { expect, test, type Workbench } from '../support/vscode';

const toast = ({ page }: Workbench, text: string): Locator => page.locator('.notification-toast', { hasText: text });

/** Takes the redaction that is offered first. Returns the path that the dialog proposed. */
async function answer({ page }: Workbench, form: string, target?: string): Promise<string> {
  const widget = page.locator('.quick-input-widget');
  const input = widget.locator('.quick-input-box input');
  await widget.locator('.monaco-list-row', { hasText: form }).click();
  await expect(widget.locator('.monaco-list-row.focused')).toContainText('Redact');
  await widget.getByPlaceholder('Redact it?').press('Enter');
  await expect(input).toHaveValue(/\.\w+$/);
  const proposed = await input.inputValue();
  if (target) await input.fill(target);
  await widget.getByRole('button', { name: /^(?:Export|OK)$/ }).click();
  return proposed;
}

async function open(workbench: Workbench, file: string): Promise<void> {
  await workbench.openFile(file);
  await expect(workbench.inspector().getByRole('article').first()).toBeVisible();
}

test('the title bar exports a redacted page, and tells what it masked', async ({ workbench }) => {
  const sample = readFileSync(path.join(workbench.folder, 'samples/healthy-run.json'), 'utf8');
  const leaky = sample.replace('npm test', `npm test in /home/quentin/app for ACME-7 with ${KEY} `);
  workbench.writeFile('leaky/.agent-trace.json', '{ "redact": ["ACME-[0-9]+"] }');
  await open(workbench, workbench.writeFile('leaky/run.json', leaky));
  await workbench.page.locator('.editor-actions').getByRole('button', { name: 'Export…' }).click();
  const target = await answer(workbench, 'HTML');

  await expect(toast(workbench, 'Exported run.html')).toContainText(
    'Masked 1 home-folder name, 1 match of your patterns, 1 Anthropic API key.',
  );
  expect(path.relative(workbench.folder, target)).toBe(path.join('leaky', 'run.html'));
  expect(readFileSync(target, 'utf8')).toContain('in /home/USER/app for [REDACTED] with [REDACTED-KEY]');
});

test('an ATIF export of a sample opens as a trace with no problems', async ({ workbench }) => {
  await open(workbench, 'samples/claude-code-session.jsonl');
  await workbench.runCommand('Agent Trace: Export…');
  await answer(workbench, 'ATIF', path.join(workbench.folder, 'session.atif.json'));
  // By key, since a toast can slide from under a click.
  await toast(workbench, 'Exported session.atif.json')
    .getByRole('button', { name: 'Open', exact: true })
    .press('Enter');
  await expect(workbench.activeTab).toContainText('session.atif.json');
  await expect(workbench.inspector().getByText('ATIF trajectory').first()).toBeVisible();
  await expect(workbench.inspector().getByRole('button', { name: 'no problems' })).toBeVisible();
});

test('a remote window creates the folder of a page, and shows the page', async ({ workbench }) => {
  test.skip(!workbench.page.url().startsWith('http'), 'A local window hands the page to the browser.');
  await open(workbench, 'samples/healthy-run.json');
  await workbench.runCommand('Agent Trace: Export…');
  await answer(workbench, 'HTML', path.join(workbench.folder, 'new/page.html'));
  await expect(workbench.page.locator('.quick-input-widget')).toContainText('Would you like to create it?');
  await workbench.page.locator('.quick-input-widget input[type=text]').press('Enter');
  await toast(workbench, 'Exported page.html').getByRole('button', { name: 'Open', exact: true }).press('Enter');
  await expect(workbench.activeTab).toContainText('page.html');
  const prose = workbench.inspector().locator('p:has(> code)').first();
  const colour = await prose.evaluate((paragraph) => getComputedStyle(paragraph).color);
  await expect(prose.locator('code').first()).toHaveCSS('color', colour);
});

test('a cancelled export leaves no file', async ({ workbench }) => {
  workbench.writeFile('long/.agent-trace.json', JSON.stringify({ redact: [SLOW_PATTERN] }));
  const trace = workbench.writeFile('long/run.jsonl', PROMPT + steps(0, 15_000));
  const drafts = (): string[] => readdirSync(path.dirname(trace)).filter((name) => name.endsWith('.partial'));
  await open(workbench, trace);
  await workbench.runCommand('Agent Trace: Export…');
  const target = await answer(workbench, 'Markdown');
  await expect.poll(drafts).toHaveLength(1);
  await expect(toast(workbench, 'Exporting run.jsonl')).toContainText(/\d+%/);
  await toast(workbench, 'Exporting run.jsonl').getByRole('button', { name: 'Cancel' }).press('Enter');
  await expect.poll(drafts).toEqual([]);
  expect(existsSync(target)).toBe(false);
});
