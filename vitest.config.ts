import { defineConfig } from 'vitest/config';

const real = '**/*.real.test.ts';

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: 'offline',
          include: ['packages/*/test/**/*.test.ts', 'test/**/*.test.ts'],
          exclude: [real],
          env: { HF_HUB_OFFLINE: '1' },
          testTimeout: 120_000,
          hookTimeout: 120_000,
        },
      },
      {
        test: {
          name: 'real',
          include: [`packages/*/test/${real}`, `test/${real}`],
          fileParallelism: false,
          testTimeout: 600_000,
          hookTimeout: 600_000,
        },
      },
    ],
  },
});
