import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { sha256 } from '@mathlens/core/files';
import { datasetFolder } from '@mathlens/corpus/datasets';
import { isCommit } from '@mathlens/encoder/model';
import type { TargetConfiguration } from '@nx/devkit';
import { transformSync } from 'esbuild';
import { buildDigest } from './installation.ts';
import { codeOf } from './stage-code.ts';
import type { ExternalInput, Task } from '@mathlens/experiment/task';

type Inputs = NonNullable<TargetConfiguration['inputs']>;

const packagesFolder = fileURLToPath(new URL('../..', import.meta.url));

function datasetOf(task: Task): string | undefined {
  if (task.stage !== 'sample' && task.stage !== 'pairs') return undefined;
  if (!('source' in task.settings)) return 'proofwiki-topics';
  const { source } = task.settings;
  return 'dataset' in source ? source.dataset : undefined;
}

const manifestIn = (folder: string): { version: string; dependencies?: object } =>
  JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));

/** Nx takes a bare name for the hoisted copy of a library, so a package's own copy needs its version. */
function librariesOf(name: string): string[] {
  return Object.keys(manifestIn(join(packagesFolder, name)).dependencies ?? {})
    .filter((library) => !library.startsWith('@mathlens/'))
    .map((library) => {
      const own = join(packagesFolder, name, 'node_modules', library);
      return existsSync(own) ? `${library}@${manifestIn(own).version}` : library;
    });
}

function isFixed(outside: ExternalInput): boolean {
  if (!('model' in outside)) return false;
  const { model } = outside;
  if (model.tokenizer) return false;
  return 'untrained' in model || ('id' in model && isCommit(model.revision ?? ''));
}

/** The files under `packages` and the libraries that a task runs. */
function sourceInputs(task: Task, packages: string): Inputs {
  const { files, recorded = [] } = codeOf(task);
  const whole = files.filter((entry) => !entry.includes('/'));
  // `compute` draws all random numbers, and `premises` stems words, with libraries.
  const libraries = [
    ...[...whole, ...(files.includes('premises/src/*.ts') ? ['premises'] : [])].flatMap(
      librariesOf,
    ),
    'pure-rand',
    ...recorded,
  ];
  return [
    ...files.map(
      (entry) =>
        `{workspaceRoot}/${packages}/${whole.includes(entry) ? `${entry}/src/**/*` : entry}`,
    ),
    // Without this list, Nx would count every installed library.
    { externalDependencies: [...new Set(libraries)] },
  ];
}

/** All that a task's outputs depend on, besides its own settings and its `borrowedCode`. */
export function inputsOf(task: Task, workspaceRoot: string, projectRoot: string): Inputs {
  const fromRoot = (path: string): string => relative(workspaceRoot, path).replaceAll('\\', '/');
  const packages = fromRoot(packagesFolder);
  // An installed package counts as a whole, with the libraries that it brings.
  const inputs: Inputs = buildDigest
    ? [{ externalDependencies: ['mathlens'] }]
    : sourceInputs(task, packages);
  if (task.reads) inputs.push({ dependentTasksOutputFiles: `**/${task.reads}` });
  const dataset = datasetOf(task);
  // A manifest holds the checksums of data that lies elsewhere.
  if (dataset && !buildDigest) inputs.push(`{workspaceRoot}/${fromRoot(datasetFolder(dataset))}/*`);
  // Nx sees neither ignored files, nor those outside the workspace, nor a hub's moving branch,
  // nor the native files of a GPU engine.
  const unseen: ExternalInput[] = [
    ...(task.external && !isFixed(task.external) ? [task.external] : []),
    ...(task.engine && task.engine !== 'onnx-cpu' ? [{ engine: task.engine }] : []),
  ];
  for (const outside of unseen) {
    // The argument is encoded, so that no path or id of the user's reaches a shell.
    const argument = Buffer.from(JSON.stringify([projectRoot, outside])).toString('base64url');
    inputs.push({ runtime: `node ${packages}/nx-plugin/entry/fingerprint.js ${argument}` });
  }
  return inputs;
}

/** Gives each task a hash of the code that it borrows, without that code's comments and layout. */
export function borrowedCode(): (task: Task) => string | undefined {
  const digests = new Map<string, string>();
  function digestOf(entry: string): string {
    const files = entry.includes('/')
      ? [entry]
      : readdirSync(join(packagesFolder, entry, 'src'), { recursive: true, encoding: 'utf8' })
          .sort()
          .map((file) => `${entry}/src/${file}`);
    const bare = files
      .filter((file) => file.endsWith('.ts'))
      .map((file) => readFileSync(join(packagesFolder, file), 'utf8'))
      .map((source) => transformSync(source, { loader: 'ts', minifyWhitespace: true }).code);
    return sha256(bare.join('\n'));
  }
  return (task) => {
    const { borrowed } = codeOf(task);
    if (borrowed && !digests.has(borrowed)) digests.set(borrowed, digestOf(borrowed));
    return borrowed && digests.get(borrowed);
  };
}
