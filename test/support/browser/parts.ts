import { AxeBuilder } from '@axe-core/playwright';
import { expect, type Locator, type Page } from '@playwright/test';

export const selected = (page: Page): Locator => page.locator('[aria-current="true"]');
export const row = (page: Page, name: string | RegExp): Locator => page.getByRole('article', { name }).first();
export const tab = (page: Page, name: string): Locator => page.getByRole('tab', { name });
export const button = (page: Page, name: string | RegExp): Locator => page.getByRole('button', { name, exact: true });

/** What axe finds in a part of the page. The rule `witness` must have passed somewhere, or axe looked at nothing. */
export async function axeFindings(
  page: Page,
  { within = '#root', witness = 'color-contrast', isSeriousOnly = false } = {},
): Promise<string[]> {
  // With no frames in the page, axe needs no second page to join their results in.
  const { violations, passes } = await new AxeBuilder({ page }).setLegacyMode().include(within).analyze();
  expect(passes.map(({ id }) => id)).toContain(witness);
  return violations
    .filter(({ impact }) => !isSeriousOnly || impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}

/** The text of the current match, if it is highlighted where the user can see it. */
export function matchOnScreen(page: Page): Promise<string | null> {
  return page.locator('.row-list').evaluate((list) => {
    const [range] = CSS.highlights.get('current-match') ?? [];
    if (!(range instanceof Range)) return null;
    const { left, top, height } = range.getBoundingClientRect();
    const hit = document.elementFromPoint(left + 2, top + height / 2);
    return hit?.closest('.row') && list.contains(hit) && range.intersectsNode(hit) ? range.toString() : null;
  });
}
