import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: 'test/global-setup.js',
    isolate: false,
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
