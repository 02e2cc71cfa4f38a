import { statSync } from 'node:fs';
import { expect, test } from '../support/vscode';
import { problemRow } from '../support/vscode/parts';

test('the walkthrough shows its picture, and its button opens the packaged sample', async ({ workbench }) => {
  const { page } = workbench;
  await workbench.runCommand('Welcome: Open Walkthrough...');
  await page.locator('.quick-input-widget').getByText('Get Started with Agent Trace Inspector').click();
  const picture = page.getByRole('img', { name: /^A run in the inspector/ });
  await expect.poll(() => picture.evaluate((image: HTMLImageElement) => image.naturalWidth)).toBeGreaterThan(0);

  await page.getByRole('button', { name: 'Open Sample Trace' }).click();
  await expect(workbench.inspector().getByRole('article', { name: 'User' })).toBeVisible();
  await expect(await problemRow(workbench, 'has no result')).toBeVisible();
});

test('the package is under 3 MB', () => {
  const vsix = process.env.AGENT_TRACE_VSIX ?? '';
  test.skip(vsix === '', 'A quick run packages nothing.');
  expect(statSync(vsix).size).toBeLessThan(3_000_000);
});
