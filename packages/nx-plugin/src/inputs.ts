import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { datasetFolder } from '@mathlens/corpus/datasets';
import { isCommit } from '@mathlens/encoder/model';
import type { TargetConfiguration } from '@nx/devkit';
import type { Outside, Stage, Task } from './task.ts';

type Inputs = NonNullable<TargetConfiguration['inputs']>;

const packagesFolder = fileURLToPath(new URL('../..', import.meta.url));

/** The code that decides a stage's outputs: whole packages, and single files of others. */
const stageCode: Record<Stage, string[]> = {
  // A formula that does not parse is not drawn.
  sample: ['corpus', 'latex', 'compute/src/{files,random,stored}.ts'],
  parse: ['corpus', 'latex', 'compute/src/stored.ts'],
  embed: ['encoder', 'compute'],
  probe: ['probe', 'compute', 'encoder/src/{store,encoder}.ts', 'latex/src/distances.ts'],
  // It scores the chain baseline.
  aggregate: ['report', 'probe/src/metrics.ts', 'latex/src/distances.ts', 'compute/src/stored.ts'],
  report: ['report'],
};

function librariesOf(name: string): string[] {
  const { dependencies = {} } = JSON.parse(
    readFileSync(join(packagesFolder, name, 'package.json'), 'utf8'),
  );
  return Object.keys(dependencies).filter((library) => !library.startsWith('@mathlens/'));
}

function isFixed(outside: Outside): boolean {
  if (!('model' in outside)) return false;
  const { model } = outside;
  return 'untrained' in model || ('id' in model && isCommit(model.revision ?? ''));
}

/** All that a task's outputs depend on, besides its own settings. */
export function inputsOf(task: Task, workspaceRoot: string, projectRoot: string): Inputs {
  const fromRoot = (path: string): string => relative(workspaceRoot, path).replaceAll('\\', '/');
  const packages = fromRoot(packagesFolder);
  const code = [...stageCode[task.stage], `nx-plugin/src/stages/{${task.stage},files}.ts`];
  const whole = code.filter((entry) => !entry.includes('/'));
  const inputs: Inputs = [
    ...code.map(
      (entry) =>
        `{workspaceRoot}/${packages}/${whole.includes(entry) ? `${entry}/src/**/*` : entry}`,
    ),
    // Without this list, Nx would count every installed library.
    { externalDependencies: [...new Set(whole.flatMap(librariesOf))] },
  ];
  if (task.reads) inputs.push({ dependentTasksOutputFiles: `**/${task.reads}` });
  if (task.stage === 'sample' && 'dataset' in task.settings.source) {
    // The manifest holds the checksums of the data.
    inputs.push(
      `{workspaceRoot}/${fromRoot(datasetFolder(task.settings.source.dataset))}/manifest.json`,
    );
  }
  if (task.outside && !isFixed(task.outside)) {
    // Nx sees neither ignored files, nor those outside the workspace, nor a hub's moving branch.
    // The argument is encoded, so that no path or id of the user's reaches a shell.
    const argument = Buffer.from(JSON.stringify([projectRoot, task.outside])).toString('base64url');
    inputs.push({ runtime: `node ${packages}/nx-plugin/entry/fingerprint.js ${argument}` });
  }
  return inputs;
}
