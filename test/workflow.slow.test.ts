import { spawnSync } from 'node:child_process';
import { appendFileSync, cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { scratchFolder } from './scratch.ts';
import { copyWorkspace } from './workspace.ts';

const { env, steps } = parse(readFileSync('.github/workflows/experiments.yml', 'utf8')).jobs
  .experiment;
const step = (name) => steps.find((step) => step.name === name).run;

/** A repository with one commit, and a shell in it that has the workflow's variables. */
function repository(prepare) {
  const workspace = copyWorkspace();
  prepare(workspace);
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(NX|HF|HUGGING_?FACE|TRANSFORMERS|XDG)_/.test(name),
  );
  function shell(script, more = {}) {
    const { status, stdout, stderr } = spawnSync('bash', ['-eo', 'pipefail', '-c', script], {
      cwd: workspace.folder,
      env: { ...Object.fromEntries(inherited), ...env, HF_HUB_OFFLINE: '1', ...more },
      encoding: 'utf8',
      maxBuffer: 2 ** 28,
    });
    expect(status, stdout + stderr).toBe(0);
    return stdout;
  }
  const commit = () =>
    shell('git add -A && git -c user.name=Test -c user.email=test@example.org commit -qm Change');
  shell('git init -q');
  commit();
  return { ...workspace, shell, commit };
}

test('the workflow runs the quick experiments that a change touches', { timeout: 600_000 }, () => {
  const { folder, shell, commit } = repository(({ folder }) =>
    cpSync('pipelines', join(folder, 'pipelines'), {
      recursive: true,
      filter: (path) => !path.endsWith('/out'),
    }),
  );
  const HOME = scratchFolder();
  function selected(path) {
    appendFileSync(join(folder, path), '\n');
    commit();
    const command = `${step('Run the quick ones among them')} --graph=stdout`;
    const { tasks } = JSON.parse(shell(command, { HOME, NX_BASE: 'HEAD~1' })).tasks;
    return [
      ...new Set(Object.values(tasks).map(({ target }) => target.project.split('/')[0])),
    ].sort();
  }
  expect(selected('packages/probe/src/train.ts')).toEqual(['offline', 'starter']);
  expect(selected('pipelines/starter/experiment.yaml')).toEqual(['starter']);
  expect(selected('pipelines/star/experiment.yaml')).toEqual([]);
  expect(selected('packages/latex/src/formats/notes.md')).toEqual([]);
});

test('the folder that the workflow keeps is all that Nx needs', { timeout: 600_000 }, () => {
  const { shell } = repository(({ write }) =>
    write(
      'pipelines/starter/experiment.yaml',
      'version: 1\npremises: { dataset: sample-library, models: [always-yes] }\n',
    ),
  );
  // Nx does not use a home that lies under /tmp.
  const [first, second] = [1, 2].map(() => scratchFolder(onTestFinished, '/var/tmp'));
  const run = (HOME) => shell(`${step('Run the experiment')} --output-style=static`, { HOME });
  const computed = (log) => log.match(/^.*> .*nx run starter\/(?!.*cache).*$/gm) ?? [];
  expect(computed(run(first))).not.toEqual([]);

  const { path } = steps.find(({ name }) => name === "Keep Nx's cache").with;
  cpSync(path.replace('~', first), path.replace('~', second), { recursive: true });
  // No file is named after this machine, so another one finds the same database.
  expect(shell(`ls ${path}/*/databases`, { HOME: second })).toMatch(/^(ci-.*\n)+$/);
  shell('rm -r .nx pipelines/starter/out');
  expect(computed(run(second))).toEqual([]);
});
