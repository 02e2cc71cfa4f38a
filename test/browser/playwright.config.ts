import { defineConfig } from '@playwright/test';

export default defineConfig({
  globalSetup: '../support/browser/global-setup.ts',
  outputDir: '../../test-results/browser',
  fullyParallel: true,
  // A timeout catches a hang, and spares a slow machine.
  timeout: 240_000,
  expect: { timeout: 45_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  use: { screenshot: 'only-on-failure', actionTimeout: 60_000 },
});
