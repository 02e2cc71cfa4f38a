import { expect, test, THEME_NAMES } from '../support/vscode';

const RECORD = '{"type": "the_event", "role": "the_role", "call_id": "the_id", "status": "failed", "the_key": "plain"}';
const WORDS = ['the_event', 'the_role', 'the_id', 'failed', 'the_key', 'plain'];

test('every theme gives event types, roles, call ids and errors colours of their own', async ({ workbench }) => {
  await workbench.setSettings({ 'files.associations': { '*.colours': 'agent-trace-lines' } });
  const line = workbench.page.locator('.editor-instance .view-line').first();
  const colourOf = (word: string): Promise<string> =>
    line
      .getByText(word)
      .last()
      .evaluate((token) => getComputedStyle(token).color);

  for (const theme of THEME_NAMES) {
    await workbench.setTheme(theme);
    // A file of its own, which can't still have the colours of the theme before.
    await workbench.openFile(workbench.writeFile(`${theme}.colours`, RECORD));
    await expect.poll(async () => new Set(await Promise.all(WORDS.map(colourOf))).size, theme).toBe(WORDS.length);
  }
});
