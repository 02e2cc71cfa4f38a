import { expect, test, THEMES, type Theme } from '../support/vscode';

const RECORD = '{"type": "the_event", "role": "the_role", "call_id": "the_id", "status": "failed", "the_key": "plain"}';
const WORDS = ['the_event', 'the_role', 'the_id', 'failed', 'the_key', 'plain'];

for (const theme of Object.keys(THEMES) as Theme[]) {
  test(`the ${theme} theme gives event types, roles, call ids and errors colours of their own`, async ({
    workbench,
  }) => {
    await workbench.setSettings({ 'files.associations': { '*.colours': 'agent-trace-lines' } });
    await workbench.setTheme(theme);
    await workbench.openFile(workbench.writeFile('record.colours', RECORD));

    const line = workbench.page.locator('.editor-instance .view-line').first();
    const colourOf = (word: string): Promise<string> =>
      line
        .getByText(word)
        .last()
        .evaluate((token) => getComputedStyle(token).color);
    await expect.poll(async () => new Set(await Promise.all(WORDS.map(colourOf))).size).toBe(WORDS.length);
  });
}
