import { axeFindings, button, expect, row, selected, tab, test } from '../support/browser';
import { HOSTILE, hostileHighlights, hostileLog } from '../support/hostile';
import { expectInert, LINK, SCRIPT } from '../support/inert';

test('every row, card, hover and tab of the inspector shows hostile text as text', async ({ webview, page }) => {
  const host = await webview.inspect(webview.writeFile('hostile.jsonl', hostileLog()));
  const root = page.locator('#root');
  await page.getByRole('button', { name: 'At a glance' }).click();
  await expect(page.getByRole('region', { name: 'At a glance' })).toContainText(SCRIPT);
  const prompt = row(page, 'User');
  await expect(prompt).toContainText(HOSTILE.split('\n')[0] ?? '');
  await prompt.getByRole('button', { name: 'Show all' }).click();
  await prompt.getByText('run', { exact: true }).click();
  await prompt.getByText('[click](javascript:').click();

  await prompt.focus();
  const first = Number(await prompt.getAttribute('aria-posinset'));
  const size = async (): Promise<number> => Number(await selected(page).getAttribute('aria-setsize'));
  let place = first;
  for (; place <= (await size()); place++) {
    await expect(selected(page)).toHaveAttribute('aria-posinset', String(place));
    const sizeBefore = await size();
    await page.keyboard.press('ArrowRight');
    // Until a fold's rows have arrived, there may be no row below it to go to.
    if (await selected(page).and(page.locator('.row-fold')).count())
      await expect(selected(page)).not.toHaveAttribute('aria-setsize', String(sizeBefore));
    const card = selected(page).locator('.card:not(.card-step)');
    if (await card.count()) await expect(card.locator('.card-body')).toContainText(SCRIPT);
    await expectInert(root);
    await page.keyboard.press('ArrowDown');
  }
  expect(place - first).toBeGreaterThan(12);

  for (const [name, text] of [
    ['Timeline', LINK],
    ['Usage', SCRIPT],
    ['Files', 'outside.txt'],
  ] as const) {
    await tab(page, name).click();
    await expect(page.getByRole('tabpanel', { name })).toContainText(text);
    await expectInert(root);
  }

  expect(await root.evaluate(() => [document.title, 'isPolluted' in {}])).toEqual(['Agent Trace Inspector', false]);
  expect(host.actions).toEqual([]);
});

test('At a glance and the ruler show hostile highlights as text', async ({ webview, page }) => {
  await webview.inspect(webview.writeFile('hostile.jsonl', hostileHighlights()));
  await button(page, 'At a glance').click();
  await expect(page.locator('.glance-highlights li')).toContainText(['$(rocket)', SCRIPT, '$(rocket)']);
  await expect(page.locator('.glance-facts li')).toContainText([LINK, SCRIPT, SCRIPT]);
  await page.getByRole('toolbar', { name: 'Ruler' }).getByRole('button', { name: SCRIPT }).hover();
  await expect(page.getByRole('tooltip')).toContainText(`Forced push: git push --force '${SCRIPT}'`);
  await expectInert(page.locator('#root'));
  expect(await axeFindings(page, { isSeriousOnly: true })).toEqual([]);
});

test('the profile of the context shows hostile text as text', async ({ webview, page }) => {
  const usage = { input_tokens: 9000, output_tokens: 1 };
  const message = { role: 'assistant', id: 'next', model: HOSTILE, usage, content: [{ type: 'text', text: HOSTILE }] };
  const answer = JSON.stringify({ type: 'assistant', uuid: 'u3', parentUuid: 'u2', sessionId: 'hostile', message });
  await webview.inspect(webview.writeFile('hostile.jsonl', `${hostileLog()}${answer}\n`));
  await tab(page, 'Context').click();
  await expect(page.getByRole('table', { name: 'Largest additions' })).toContainText(SCRIPT);
  await page.getByRole('treeitem', { name: SCRIPT }).first().hover();
  await expect(page.getByRole('tooltip')).toContainText(SCRIPT);
  await expectInert(page.locator('#root'));
  expect(await axeFindings(page, { isSeriousOnly: true })).toEqual([]);
});
