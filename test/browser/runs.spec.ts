import { expect, test } from '../support/browser';

test('one of 100,000 conversations is found by its prompt and read alone', async ({ webview, page }) => {
  const rows = Array.from({ length: 100_000 }, (_, number) => {
    const messages = [
      { role: 'user', content: `What does invoice ${number} come to?` },
      { role: 'assistant', content: `It comes to ${number * 2}.` },
    ];
    return `${JSON.stringify({ messages, reward: number % 2 })}\n`;
  });
  await webview.inspect(webview.writeFile('rows.jsonl', rows.join('')));
  await page.getByRole('button', { name: 'Trace: All 100,000 traces' }).click({ timeout: 120_000 });
  const picker = page.getByRole('dialog', { name: 'Traces of this file' });
  await expect(picker.getByRole('listitem')).toHaveCount(101);
  await picker.getByRole('textbox').fill('invoice 87654 come');
  await expect(picker.getByRole('listitem')).toHaveCount(2);
  await picker.getByRole('button', { name: /invoice 87654/ }).click();
  await expect(page.getByText(/^It comes to/)).toHaveText(['It comes to 175308.']);
  await expect(page.getByRole('list', { name: 'Totals' }).getByRole('listitem').first()).toHaveText('Score 0');
});
