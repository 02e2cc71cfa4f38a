import { expect, test } from '../support/browser';
import { conversations } from '../support/sessions';

test('one of 100,000 conversations is found by its prompt and read alone', async ({ webview, page }) => {
  await webview.inspect(webview.writeFile('rows.jsonl', conversations(100_000)));
  await page.getByRole('button', { name: 'Trace: All 100,000 traces' }).click({ timeout: 120_000 });
  const picker = page.getByRole('dialog', { name: 'Traces of this file' });
  await expect(picker.getByRole('listitem')).toHaveCount(101);
  await picker.getByRole('textbox').fill('invoice 87654 come');
  await expect(picker.getByRole('listitem')).toHaveCount(2);
  await picker.getByRole('button', { name: /invoice 87654/ }).click();
  await expect(page.getByRole('feed').getByText(/^It comes to/)).toHaveText(['It comes to 175308.']);
  await expect(page.getByRole('list', { name: 'Totals' }).getByRole('listitem').first()).toHaveText('Score 0');
});
