// What the tests of a hostile trace look for on screen.
import { expect, type Locator } from '@playwright/test';

export const SCRIPT = '<script>document.title="ran"</script>';
export const LINK = '[run](command:workbench.action.files.newUntitledFile)';
const LIVE_MARKUP =
  'script, iframe, link, meta, [onerror], [onclick], [href], [src]:not([src^="data:"]), .codicon-rocket';

export async function expectInert(part: Locator): Promise<void> {
  await expect(part.locator(LIVE_MARKUP)).toHaveCount(0);
  expect((await part.textContent())?.replace(/[\n\t]/g, '')).not.toMatch(/[\p{Cc}\u202e]/u);
}
