import { defineConfig } from 'vitest/config';

export default defineConfig({
  cacheDir: '.cache/vitest',
  test: {
    include: ['test/unit/**/*.test.{ts,tsx}'],
    // A timeout here catches a hang, never slowness: speed is the benchmark's job.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
