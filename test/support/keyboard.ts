// The way by keyboard through samples/broken-run.json. Every key has to land where it should, the first time.
import { expect, type FrameLocator, type Keyboard, type Locator, type Page } from '@playwright/test';

const TOTALS = ['Duration', 'Model time', 'Tool time', 'Rounds', 'Calls', 'Tokens', 'Cost'];

async function walk(keyboard: Keyboard, key: string, stops: Locator[]): Promise<void> {
  for (const stop of stops) {
    await keyboard.press(key);
    await expect(stop).toBeFocused();
  }
}

/** From the top of the page to the first Read call. */
export async function walkToRead(keyboard: Keyboard, inspector: Page | FrameLocator): Promise<void> {
  const button = (name: string | RegExp): Locator => inspector.getByRole('button', { name, exact: true });
  const row = (name: RegExp): Locator => inspector.getByRole('article', { name }).first();
  const totals = inspector.getByRole('list', { name: 'Totals' }).getByRole('listitem');
  const brief = inspector
    .getByRole('region', { name: 'At a glance' })
    .getByRole('button')
    .filter({ hasNotText: 'At a glance' });
  // These two come after the rest.
  for (const late of [brief.first(), totals.filter({ hasText: 'Cost' })]) await expect(late).toBeVisible();
  await walk(keyboard, 'Tab', [
    button('Show source'),
    ...TOTALS.map((name) => totals.filter({ hasText: name })),
    inspector.getByRole('tab', { name: 'Transcript' }),
    ...['Search', 'Filter', 'Prompts', /^\d+ errors/].map(button),
    button('At a glance'),
    ...(await brief.all()),
    row(/^User/),
  ]);
  await walk(keyboard, 'ArrowDown', [/^Round 1/, /^Reasoning/, /^Assistant/, /^TodoWrite/, /^Read/].map(row));
}
