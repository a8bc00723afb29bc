import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

const [real, slow] = ['**/*.real.test.ts', '**/*.slow.test.ts'];
// Nx sets it, and beside NO_COLOR it would make each process that a test starts print a warning.
delete process.env.FORCE_COLOR;

// Set by each Nx target. A filter would not do, since every package's tests lie in a `test/` too.
const folders = process.env.TEST_FOLDER ?? '{packages/*/test,test}';

// A developer's own settings would overrule the cache and the token that a test chooses.
const hubVariables = [
  'HF_HUB_CACHE',
  'HUGGINGFACE_HUB_CACHE',
  'HF_TOKEN',
  'HUGGING_FACE_HUB_TOKEN',
  'HF_TOKEN_PATH',
  'HF_HUB_DISABLE_IMPLICIT_TOKEN',
  'TRANSFORMERS_OFFLINE',
];
const cleared = Object.fromEntries(hubVariables.map((name) => [name, '']));

/** Tests that may take long. */
const patient = (name, pattern, maxWorkers) => ({
  test: {
    name,
    include: [`packages/*/test/${pattern}`, `test/${pattern}`],
    maxWorkers,
    // Projects with different numbers of workers cannot run together.
    sequence: { groupOrder: maxWorkers },
    testTimeout: 600_000,
    hookTimeout: 600_000,
  },
});

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: 'offline',
          include: [`${folders}/**/*.test.ts`],
          exclude: [real, slow],
          // The tests' servers are on this machine, where a developer's proxy cannot reach them.
          env: { ...cleared, HF_HUB_OFFLINE: '1', no_proxy: '127.0.0.1,localhost' },
          // By default one core is left idle, which is half of a small machine.
          maxWorkers: Math.min(availableParallelism(), 8),
          testTimeout: 120_000,
          hookTimeout: 120_000,
        },
      },
      // Most of these keep one core busy, and some hold a whole model.
      patient('real', real, 2),
      patient('slow', slow, 1),
    ],
  },
});
