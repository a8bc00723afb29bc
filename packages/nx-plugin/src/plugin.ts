import { basename, dirname, join } from 'node:path';
import { errorMessage, isUsersFault } from '@mathlens/core/errors';
import type { CreateNodesContext, CreateNodesResultArray, TargetConfiguration } from '@nx/devkit';
import type { ExecutorOptions } from './executor.ts';
import { readExperiment } from '@mathlens/experiment/file';
import { borrowedCode, inputsOf } from './inputs.ts';
import { buildDigest } from './installation.ts';
import { planExperiment } from '@mathlens/experiment/plan';
import { stageNames, type Task } from '@mathlens/experiment/task';

type Targets = Record<string, TargetConfiguration<ExecutorOptions & { borrowed?: string }>>;

interface Workspace {
  root: string;
  borrowed(task: Task): string | undefined;
}

const executor = buildDigest ? 'mathlens:stage' : '@mathlens/nx-plugin:stage';

function targetOf(task: Task, workspace: Workspace, root: string): Targets[string] {
  return {
    executor,
    options: {
      work: JSON.stringify({ stage: task.stage, settings: task.settings, engine: task.engine }),
      // It is here only to enter the task's hash. All of an installed package counts as borrowed.
      borrowed: buildDigest ?? workspace.borrowed(task),
    },
    // Deleting leaves no output that a cache could restore.
    cache: task.stage !== 'drop',
    dependsOn: task.dependsOn,
    inputs: inputsOf(task, workspace.root, root),
    outputs: task.outputs.map((output) => `{projectRoot}/out/${output}`),
    // An encoder takes all the cores, and much of the memory.
    parallelism: task.stage !== 'embed',
    metadata: { description: task.description },
  };
}

/** `nx run-many -t embed` and the like run all of a stage's tasks. */
function parentTargets(tasks: Task[]): Targets {
  const parents = tasks
    .filter(({ name, stage }) => name !== stage)
    .map(({ stage }) => [
      stage,
      {
        executor: 'nx:noop',
        dependsOn: tasks.filter((task) => task.stage === stage).map(({ name }) => name),
        metadata: { description: `Run every ${stage} task` },
      },
    ]);
  return Object.fromEntries(parents);
}

async function targetsOf(file: string, workspace: Workspace): Promise<Targets> {
  const root = dirname(file);
  try {
    const experiment = await readExperiment(join(workspace.root, file), file);
    const tasks = await planExperiment(experiment, join(workspace.root, root));
    const targets = tasks.map((task) => [task.name, targetOf(task, workspace, root)]);
    return { ...Object.fromEntries(targets), ...parentTargets(tasks) };
  } catch (error) {
    if (!isUsersFault(error)) throw error;
    const message = errorMessage(error);
    // Throwing here would stop Nx for every other experiment too.
    const fault = message.includes(file) ? message : `${file}: ${message}`;
    const refusal = { executor, options: { fault }, metadata: { description: fault } };
    return Object.fromEntries(stageNames.map((stage) => [stage, refusal]));
  }
}

/** Makes a project of each experiment file, named after its folder. */
export function createProjects(
  files: readonly string[],
  { workspaceRoot }: CreateNodesContext,
): Promise<CreateNodesResultArray> {
  const workspace = { root: workspaceRoot, borrowed: borrowedCode() };
  return Promise.all(
    files.map(async (file) => {
      const root = dirname(file);
      const project = { name: basename(root), targets: await targetsOf(file, workspace) };
      return [file, { projects: { [root]: project } }] as const;
    }),
  );
}
