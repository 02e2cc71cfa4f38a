import { expect, selected, test } from '../support/browser';
import { assistant, result, use, user } from '../support/claude-records';
import { expectInert, SCRIPT } from '../support/inert';
import { stuck } from '../support/refusals';

test('a refusal and its cause lead to each other, and what they quote stays text', async ({ webview, page }) => {
  const words = "messages.1.content.0.tool_use.id: String should match pattern '^[a-zA-Z0-9_-]+$'";
  const log = stuck(words, user('Go.'), assistant('m1', use(SCRIPT), { model: 'kimi-k2' }), result(SCRIPT));
  await webview.inspect(webview.writeFile('stuck.jsonl', log));

  await page.getByRole('button', { name: 'Caused by line 2' }).last().click();
  await expect(selected(page)).toHaveAccessibleName(/^Bash/);
  await expect(selected(page)).toContainText('refused-call-id');

  await selected(page).getByRole('button', { name: 'Refused here, the first of 2 times (line 4)' }).press('Enter');
  await expect(selected(page)).toHaveAccessibleName(/^API error/);
  await expect(selected(page)).toContainText(`Caused by line 2: The call id "${SCRIPT.slice(0, 20)}`);
  await expectInert(page.locator('#root'));
});
