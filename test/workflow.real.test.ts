import { spawnSync } from 'node:child_process';
import { delimiter, resolve } from 'node:path';
import { expect, test } from 'vitest';

test('the GitHub workflow is clean under actionlint', ({ skip }) => {
  const PATH = [resolve('.tools/bin'), process.env.PATH].join(delimiter);
  const { error, status, stdout, stderr } = spawnSync(
    'actionlint',
    ['.github/workflows/experiments.yml'],
    { env: { ...process.env, PATH }, encoding: 'utf8' },
  );
  if (error?.code === 'ENOENT') skip('actionlint is neither on the PATH nor in .tools/bin.');
  expect(status, stdout + stderr).toBe(0);
});
