import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { datasetFolder } from '@mathlens/corpus/datasets';
import { isCommit } from '@mathlens/encoder/model';
import type { TargetConfiguration } from '@nx/devkit';
import type { Outside, Stage, Task } from './task.ts';

type Inputs = NonNullable<TargetConfiguration['inputs']>;

const packagesFolder = fileURLToPath(new URL('../..', import.meta.url));

/** All of `premises` but the neural models. It reads formulas with `latex`. */
const premiseCode = [
  'premises/src/*.ts',
  'latex',
  'compute/src/{files,random,stored}.ts',
  'nx-plugin/src/stages/premise-files.ts',
];

const probeCode = [
  'probe',
  'compute',
  'encoder/src/{store,encoder}.ts',
  'latex/src/distances.ts',
  'nx-plugin/src/stages/examples.ts',
];

/** The code that decides a stage's outputs: whole packages, and some files of others. */
const stageCode: Record<Stage, string[]> = {
  // A formula that does not parse is not drawn.
  sample: ['corpus', 'latex', 'compute/src/{files,random,stored}.ts'],
  parse: ['corpus', 'latex', 'compute/src/{random,stored}.ts', 'nx-plugin/src/formula-input.ts'],
  embed: ['encoder', 'compute'],
  probe: probeCode,
  choose: ['probe/src/best-layer.ts'],
  examine: probeCode,
  drop: [],
  pairs: [...premiseCode, 'corpus'],
  tokenize: premiseCode,
  train: [...premiseCode, 'nx-plugin/src/stages/train-method.ts'],
  evaluate: premiseCode,
  // It scores the chain baseline, and draws the intervals.
  aggregate: [
    'report',
    'probe/src/{best-layer,bootstrap,breakdowns,metrics,tally,trees}.ts',
    'latex/src/distances.ts',
    'compute/src/{random,stored}.ts',
    'nx-plugin/src/stages/{premise-files,probing-results}.ts',
  ],
  report: ['report'],
};

function codeOf(task: Task): string[] {
  if (task.stage !== 'train' || !('training' in task.settings)) return stageCode[task.stage];
  return [
    'premises/src/neural/*.ts',
    'premises/src/{metrics,task,topics}.ts',
    'compute',
    'nx-plugin/src/stages/{premise-files,train-neural}.ts',
    ...('encoder' in task.settings ? ['encoder'] : []),
  ];
}

function datasetOf(task: Task): string | undefined {
  if (task.stage !== 'sample' && task.stage !== 'pairs') return undefined;
  if (!('source' in task.settings)) return 'proofwiki-topics';
  const { source } = task.settings;
  return 'dataset' in source ? source.dataset : undefined;
}

function librariesOf(name: string): string[] {
  const { dependencies = {} } = JSON.parse(
    readFileSync(join(packagesFolder, name, 'package.json'), 'utf8'),
  );
  return Object.keys(dependencies).filter((library) => !library.startsWith('@mathlens/'));
}

function isFixed(outside: Outside): boolean {
  if (!('model' in outside)) return false;
  const { model } = outside;
  if (model.tokenizer) return false;
  return 'untrained' in model || ('id' in model && isCommit(model.revision ?? ''));
}

/** All that a task's outputs depend on, besides its own settings. */
export function inputsOf(task: Task, workspaceRoot: string, projectRoot: string): Inputs {
  const fromRoot = (path: string): string => relative(workspaceRoot, path).replaceAll('\\', '/');
  const packages = fromRoot(packagesFolder);
  const code = [...codeOf(task), `nx-plugin/src/stages/{${task.stage},files}.ts`];
  const whole = code.filter((entry) => !entry.includes('/'));
  const withLibraries = [...whole, ...(code.includes(premiseCode[0]!) ? ['premises'] : [])];
  const inputs: Inputs = [
    ...code.map(
      (entry) =>
        `{workspaceRoot}/${packages}/${whole.includes(entry) ? `${entry}/src/**/*` : entry}`,
    ),
    // Without this list, Nx would count every installed library.
    { externalDependencies: [...new Set(withLibraries.flatMap(librariesOf))] },
  ];
  if (task.reads) inputs.push({ dependentTasksOutputFiles: `**/${task.reads}` });
  const dataset = datasetOf(task);
  // A manifest holds the checksums of data that lies elsewhere.
  if (dataset) inputs.push(`{workspaceRoot}/${fromRoot(datasetFolder(dataset))}/*`);
  if (task.outside && !isFixed(task.outside)) {
    // Nx sees neither ignored files, nor those outside the workspace, nor a hub's moving branch.
    // The argument is encoded, so that no path or id of the user's reaches a shell.
    const argument = Buffer.from(JSON.stringify([projectRoot, task.outside])).toString('base64url');
    inputs.push({ runtime: `node ${packages}/nx-plugin/entry/fingerprint.js ${argument}` });
  }
  return inputs;
}
