import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { AxeBuilder } from '@axe-core/playwright';
import type { BrowserContext, Page } from '@playwright/test';
import { expect, test } from '../support/browser';
import { exportPath } from '../support/exports';
import { HOSTILE, hostileHighlights, hostileLog } from '../support/hostile';
import { LINK, SCRIPT } from '../support/inert';

const POLICY = /<meta http-equiv="Content-Security-Policy"[^>]*>/;

function write(folder: string, name: string, content: string): string {
  writeFileSync(path.join(folder, name), content);
  return path.join(folder, name);
}

/** Every request but the page's own is noted and then dropped. */
async function open(
  context: BrowserContext,
  folder: string,
  html: string,
): Promise<{ page: Page; requests: string[] }> {
  const url = pathToFileURL(write(folder, 'page.html', html)).href;
  const page = await context.newPage();
  const requests: string[] = [];
  await page.route('**/*', (route) => {
    if (route.request().url() === url) return route.continue();
    requests.push(route.request().url());
    return route.abort();
  });
  await page.goto(url, { waitUntil: 'networkidle' });
  return { page, requests };
}

const unfold = (page: Page): Promise<void> =>
  page.locator('details').evaluateAll((folds) => folds.forEach((fold) => fold.setAttribute('open', '')));

async function expectLegible(page: Page): Promise<void> {
  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await new AxeBuilder({ page }).withTags(['wcag2a', 'wcag2aa']).analyze();
    expect(violations.map(({ id, nodes }) => [id, nodes[0]?.html])).toEqual([]);
  }
}

test('the overview shows hostile text as text, and leads to its events', async ({ context, folder }) => {
  const { text } = await exportPath(write(folder, 'hostile.jsonl', hostileHighlights()), { form: 'html' });
  const { page, requests } = await open(context, folder, text.replace(POLICY, ''));
  const overview = page.getByRole('region', { name: 'Overview' });
  await expect(overview).toContainText(LINK);
  await overview.getByRole('link', { name: `git push --force '${SCRIPT}'` }).click();
  await expect(page.locator(':target > summary')).toContainText('git push --force');
  await expect(page.locator('script, img, [href]:not([href^="#"])')).toHaveCount(0);
  expect(await overview.textContent()).not.toContain('\u202e');
  expect(requests).toEqual([]);
  await expectLegible(page);
});

test('hostile text stays text, even without the security policy', async ({ context, folder }) => {
  const { text } = await exportPath(write(folder, 'hostile.jsonl', hostileLog()), { form: 'html' });
  for (const html of [text, text.replace(POLICY, '')]) {
    const { page, requests } = await open(context, folder, html);
    await unfold(page);
    await expect(page.locator('.user').first()).toContainText(HOSTILE.split('\n')[0] ?? '');
    await expect(page.locator('body').locator('script, iframe, link, meta, style, [onerror], [onclick]')).toHaveCount(
      0,
    );
    await expect(page.locator('[href]:not([href^="#"]), [src]:not([src^="data:image/png"])')).toHaveCount(0);
    await expect(page.locator('main > .call')).toHaveCount(7);
    expect(await page.title()).not.toBe('ran');
    expect(requests).toEqual([]);
  }
});

test('the policy alone stops markup that got in', async ({ context, folder }) => {
  const { text } = await exportPath('samples/healthy-run.json', { form: 'html' });
  const planted = text.replace(
    '<main>',
    '<main><script>document.title="ran"</script><img src="https://image.invalid/a">',
  );
  const guarded = await open(context, folder, planted);
  expect([await guarded.page.title(), guarded.requests]).toEqual([
    expect.stringMatching(/^Splitting a \$100\.00 bill/),
    [],
  ]);
  const unguarded = await open(context, folder, planted.replace(POLICY, ''));
  expect([await unguarded.page.title(), unguarded.requests]).toEqual(['ran', ['https://image.invalid/a']]);
});

test('a call unfolds, a finding leads to its event, and both colour schemes are legible', async ({
  context,
  folder,
}) => {
  const { page } = await open(context, folder, (await exportPath('samples/broken-run.json', { form: 'html' })).text);
  const read = page.locator('.call', { hasText: 'src/split.ts' }).first();
  await expect(read.locator('.time')).toHaveText('12 ms');
  await expect(read.locator('.output')).toBeHidden();
  await read.locator('summary').click();
  await expect(read.locator('.output')).toContainText('splitBill');
  await page.locator('header .finding a').first().click();
  await expect(page.locator(':target > summary')).toContainText('no result');

  await unfold(page);
  await expectLegible(page);
});
