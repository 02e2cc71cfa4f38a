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
