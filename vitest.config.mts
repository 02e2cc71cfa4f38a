import { defineConfig } from 'vitest/config';

export default defineConfig({
  cacheDir: '.cache/vitest',
  test: {
    include: ['test/unit/**/*.test.{ts,tsx}'],
    globalSetup: 'test/support/scratch-root.ts',
    // Loading the core anew for each file would take longer than most of their tests. None mocks a module.
    isolate: false,
    restoreMocks: true,
    // A timeout here catches a hang, never slowness: speed is the benchmark's job.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
