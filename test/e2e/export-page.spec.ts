// The exported page in a plain browser, with no VS Code.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { AxeBuilder } from '@axe-core/playwright';
import { type Browser, chromium, expect, type Page, test } from '@playwright/test';
import { getChromium } from '../../scripts/vscode/install';
import { exportPath } from '../support/exports';
import { HOSTILE, hostileLog } from '../support/hostile';

const POLICY = /<meta http-equiv="Content-Security-Policy"[^>]*>/;

let browser: Browser;
let folder: string;

test.beforeAll(async () => {
  folder = mkdtempSync(path.join(tmpdir(), 'agent-trace-'));
  browser = await chromium.launch({ executablePath: getChromium(), args: ['--host-resolver-rules=MAP * ~NOTFOUND'] });
});

test.afterAll(async () => {
  await browser.close();
  rmSync(folder, { recursive: true, force: true });
});

function write(name: string, content: string): string {
  writeFileSync(path.join(folder, name), content);
  return path.join(folder, name);
}

/** Every request but the page's own is noted and then dropped. */
async function open(html: string): Promise<{ page: Page; requests: string[] }> {
  const url = pathToFileURL(write('page.html', html)).href;
  const page = await (await browser.newContext()).newPage();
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

test('hostile text stays text, even without the security policy', async () => {
  const { text } = await exportPath(write('hostile.jsonl', hostileLog()), { form: 'html' });
  for (const html of [text, text.replace(POLICY, '')]) {
    const { page, requests } = await open(html);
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

test('the policy alone stops markup that got in', async () => {
  const { text } = await exportPath('samples/healthy-run.json', { form: 'html' });
  const planted = text.replace(
    '<main>',
    '<main><script>document.title="ran"</script><img src="https://image.invalid/a">',
  );
  const guarded = await open(planted);
  expect([await guarded.page.title(), guarded.requests]).toEqual(['healthy-run.json', []]);
  const unguarded = await open(planted.replace(POLICY, ''));
  expect([await unguarded.page.title(), unguarded.requests]).toEqual(['ran', ['https://image.invalid/a']]);
});

test('a call unfolds, a finding leads to its event, and both colour schemes are legible', async () => {
  const source = readFileSync('samples/broken-run.json', 'utf8');
  const { page } = await open((await exportPath(write('run.json', source), { form: 'html' })).text);
  const read = page.locator('.call', { hasText: 'src/split.ts' }).first();
  await expect(read.locator('.time')).toHaveText('12 ms');
  await expect(read.locator('.output')).toBeHidden();
  await read.locator('summary').click();
  await expect(read.locator('.output')).toContainText('splitBill');
  await page.locator('header .finding a').first().click();
  await expect(page.locator(':target > summary')).toContainText('no result');

  await unfold(page);
  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await new AxeBuilder({ page }).withTags(['wcag2a', 'wcag2aa']).analyze();
    expect(violations.map(({ id, nodes }) => [id, nodes[0]?.html])).toEqual([]);
  }
});
