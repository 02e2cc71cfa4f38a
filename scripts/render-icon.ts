// Renders scripts/icon.svg to media/icon.png, because the Marketplace takes no SVG icon.
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from '@playwright/test';
import { root, runScript } from './lib/checkout';
import { getChromium } from './vscode/install';

runScript(async () => {
  const browser = await chromium.launch({ executablePath: getChromium() });
  const page = await browser.newPage({ viewport: { width: 256, height: 256 } });
  await page.goto(pathToFileURL(path.join(root, 'scripts/icon.svg')).href);
  await page.screenshot({ path: path.join(root, 'media/icon.png'), omitBackground: true });
  await browser.close();
});
