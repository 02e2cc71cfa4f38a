import { expect, test } from '../support/browser';
import { assistant, log, use, user } from '../support/claude-records';

test('a finding offers its fix and the whole repair, by keyboard too', async ({ webview, page }) => {
  const stuck = log([user('Go.'), assistant('m', use('a')), user('Well?')]);
  const host = await webview.inspect(webview.writeFile('stuck.jsonl', stuck));
  await page.getByRole('button', { name: 'Repair Trace…' }).last().press('Enter');
  await page.getByRole('button', { name: 'Answer the call as interrupted' }).last().click();
  await expect.poll(() => host.actions.map(({ name }) => name)).toEqual(['repair', 'fix']);
});
