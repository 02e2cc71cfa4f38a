import { setTimeout as pause } from 'node:timers/promises';
import { button, expect, matchOnScreen, row, selected, test } from '../support/browser';
import { chat } from '../support/chat';
import { PROMPT, steps } from '../support/counting-log';

const ANSWER = 'The dormant `app.service` unit reads **pkg/__init__.py**.';
const CONVERSATION = JSON.stringify({
  model: 'example',
  max_tokens: 10,
  messages: [
    { role: 'user', content: 'Why?' },
    { role: 'assistant', content: ANSWER },
  ],
});

test('prose has a switch to plain text, and a match in it is shown once either way', async ({ webview, page }) => {
  const host = await webview.inspect(webview.writeFile('run.json', CONVERSATION));
  const prose = row(page, 'Assistant').locator('.markdown');
  await expect(prose).toHaveText('The dormant app.service unit reads pkg/__init__.py.', { useInnerText: true });

  host.openSearch();
  await page.getByRole('textbox').fill('dormant app.service unit');
  await expect.poll(() => matchOnScreen(page)).toBe('dormant `app.service` unit');
  await page.getByRole('textbox').fill('`app.service` unit');
  await expect.poll(() => matchOnScreen(page)).toBe('`app.service` unit');

  await button(page, 'Plain text').click();
  await expect(prose).toHaveText(ANSWER, { useInnerText: true });
  await expect.poll(() => matchOnScreen(page)).toBe('`app.service` unit');
  await expect(page.locator('.passage')).toBeHidden();
  await webview.reload();
  await expect(prose).toHaveText(ANSWER, { useInnerText: true });
});

test('the middle of a large write and of a large edit can be read, and a report is prose', async ({
  webview,
  page,
}) => {
  const lines = (word: string): string => Array.from({ length: 2000 }, (_, line) => `${word} line ${line};`).join('\n');
  const calls = [
    { tool: 'Task', input: { prompt: 'Look.' }, output: 'It is **here**.' },
    { tool: 'Write', input: { file_path: 'a.py', content: lines('written') } },
    { tool: 'Edit', input: { file_path: 'a.py', old_string: 'x', new_string: lines('edited') } },
  ];
  const host = await webview.inspect(webview.writeFile('run.json', chat(calls)));
  await button(page, /Task/).click();
  await expect(row(page, /^Task/).locator('strong')).toHaveText('here');

  await button(page, /Write/).click();
  await button(page, 'Open in editor').click();
  await expect.poll(() => host.actions).toMatchObject([{ name: 'openText', part: 'content' }]);
  await button(page, 'Show all').click();
  await expect(row(page, /^Write/)).toContainText('written line 1200;');

  host.openSearch();
  await page.getByRole('textbox').fill('edited line 1200;');
  await expect.poll(() => matchOnScreen(page)).toBe('edited line 1200;');
  await expect(page.locator('.passage')).toBeHidden();
});

test("a filter gives the reader's place back, and a search starts there", async ({ webview, page }) => {
  await webview.inspect(webview.writeFile('run.jsonl', PROMPT + steps(0, 200)));
  await row(page, /^Bash echo 1,/).hover();
  await page.mouse.wheel(0, 6000);
  await expect(row(page, /^Bash echo 1,/)).toBeHidden();
  const inView = (): Promise<(string | null)[]> =>
    page
      .getByRole('article', { name: /^Bash/ })
      .evaluateAll((rows) =>
        rows.filter((each) => each.getBoundingClientRect().top > 400).map((each) => each.ariaLabel),
      );
  await expect.poll(inView).not.toEqual([]);
  const [name] = await inView();

  await button(page, 'Filter').click();
  await button(page, 'Failures').click();

  await page.getByRole('tab', { name: 'Files' }).click();
  await page.getByRole('tab', { name: 'Transcript' }).click();
  await button(page, 'Show all events').click();
  await expect(row(page, name!)).toBeInViewport();

  await button(page, 'Search').click();
  await page.getByRole('textbox').fill('said');
  await expect(selected(page)).toHaveAccessibleName(/^Bash echo \d{2,}/);
});

test('a log that grows fast is followed until the reader scrolls up, and then counted', async ({ webview, page }) => {
  const file = webview.writeFile('run.jsonl', PROMPT + steps(0, 40));
  async function grow(from: number, to: number): Promise<void> {
    for (let step = from; step < to; step++) {
      for (const line of steps(step, step + 1).split(/(?<=\n)/)) {
        webview.appendFile(file, line);
        await pause(50);
      }
    }
  }
  await webview.inspect(file);
  await row(page, 'User').press('End');
  await expect(row(page, /^Bash echo 39,/)).toBeInViewport();
  await grow(40, 70);
  await expect(row(page, /^Bash echo 69, succeeded/)).toBeInViewport();

  await page.getByRole('feed').hover();
  await page.mouse.wheel(0, -300);
  await expect(row(page, /^Bash echo 69,/)).not.toBeInViewport();
  await grow(70, 90);
  await button(page, '40 new events').click();
  await expect(row(page, /^Bash echo 89,/)).toBeInViewport();
});
