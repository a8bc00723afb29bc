// An experiment's tasks as Nx projects. names.ts says why each is one.
import { basename, join } from 'node:path';
import { stageNames, type Task, type Work } from '@mathlens/experiment/task';
import type { ProjectConfiguration, TargetConfiguration } from '@nx/devkit';
import type { ExecutorOptions } from './executor.ts';
import { fingerprintArguments, inputsOf, pathFrom, type Inputs } from './inputs.ts';
import { buildDigest } from './installation.ts';
import { taskProject, taskTarget } from './names.ts';
import { packagesFolder, type StageSource } from './stage-source.ts';
import type { TaskOptions } from './workers/messages.ts';

/** By their roots. */
export type Projects = Record<string, Omit<ProjectConfiguration, 'root'>>;

export interface PlannedExperiment {
  workspaceRoot: string;
  /** Its folder, as a path from the workspace's root. */
  experiment: string;
  tasks: { task: Task; source: StageSource }[];
}

const executor = buildDigest ? 'mathlens:stage' : '@mathlens/nx-plugin:stage';

/** JSON whose texts hold no brace, in which Nx would fill in tokens such as `{projectName}`. */
const optionJson = (value: unknown): string =>
  JSON.stringify(value).replace(/"(?:[^"\\]|\\.)*"/g, (text) => text.replaceAll('{', '\\u007b'));

function dependingOn(tasks: string[], experiment: string): TargetConfiguration['dependsOn'] {
  const projects = tasks.map((task) => taskProject(basename(experiment), task));
  return projects.length > 0 ? [{ projects, target: taskTarget }] : [];
}

/** An encoder takes all the cores, and much of the memory. */
const runsAlone = ({ stage, sharesMachine }: Task): boolean =>
  (stage === 'embed' || stage === 'score') && !sharesMachine;

export const optionsOf = (target: TargetConfiguration): TaskOptions =>
  JSON.parse(target.options.env.MATHLENS_TASK);

function targetOf(
  { task, source }: PlannedExperiment['tasks'][number],
  planned: PlannedExperiment,
): TargetConfiguration {
  const { name, stage, settings, engine } = task;
  const { workspaceRoot, experiment } = planned;
  const options: TaskOptions = {
    experiment,
    name,
    work: { stage, settings, engine } as Work,
    outputs: task.outputs.map((output) => `${experiment}/out/${output}`),
    alone: runsAlone(task),
    source: source.digest,
    external: fingerprintArguments(task, experiment),
  };
  return {
    // For an executor of ours, Nx would load itself anew in each task, which takes half a second.
    executor: 'nx:run-commands',
    options: {
      command: `node ${pathFrom(workspaceRoot, packagesFolder)}/nx-plugin/entry/task.js`,
      forwardAllArgs: false,
      // Not as arguments, so that no word of the user's reaches a shell.
      env: { MATHLENS_TASK: optionJson(options) },
    },
    // Deleting leaves no output that a cache could restore.
    cache: stage !== 'drop',
    dependsOn: dependingOn(task.dependsOn, experiment),
    inputs: inputsOf(task, source, planned),
    outputs: options.outputs.map((output) => `{workspaceRoot}/${output}`),
    parallelism: !options.alone,
  };
}

/** The targets that users run: one for each task, and one for all the tasks of each stage. */
function namedTargets({
  experiment,
  tasks,
}: PlannedExperiment): Record<string, TargetConfiguration> {
  const target = (names: string[], description: string): TargetConfiguration => ({
    executor: 'nx:noop',
    cache: true,
    inputs: ['experiment'],
    dependsOn: dependingOn(names, experiment),
    metadata: { description },
  });
  const targets: Record<string, TargetConfiguration> = {};
  for (const { task } of tasks) targets[task.name] = target([task.name], task.description);
  for (const stage of stageNames) {
    const names = tasks.filter(({ task }) => task.stage === stage).map(({ task }) => task.name);
    if (names.length > 0) targets[stage] ??= target(names, `Run every ${stage} task`);
  }
  return targets;
}

/** These decide what `nx affected` selects, which cannot see through a task's digest of its source. */
function experimentInputs({ workspaceRoot, tasks }: PlannedExperiment): Inputs {
  const files = new Set(tasks.flatMap(({ source }) => source.files));
  const planner = buildDigest ? [] : ['experiment/src/**/*'];
  return [
    '{projectRoot}/**/*',
    ...[...files, ...planner].map(
      (file) => `{workspaceRoot}/${pathFrom(workspaceRoot, join(packagesFolder, file))}`,
    ),
    { externalDependencies: [...new Set(tasks.flatMap(({ source }) => source.libraries))] },
    { dependentTasksOutputFiles: '**/*.{json,html}' },
  ];
}

export function projectsOf(planned: PlannedExperiment): Projects {
  const { experiment, tasks } = planned;
  const name = basename(experiment);
  const namedInputs = { experiment: experimentInputs(planned) };
  const projects: Projects = {
    [experiment]: { name, namedInputs, targets: namedTargets(planned) },
  };
  for (const entry of tasks) {
    // Each project needs a root of its own, which need not exist.
    projects[`${experiment}/.tasks/${entry.task.name}`] = {
      name: taskProject(name, entry.task.name),
      tags: ['task'],
      targets: { [taskTarget]: targetOf(entry, planned) },
    };
  }
  return projects;
}

/** An experiment that cannot run. Each stage's target fails, and says why. */
export function refusedProject(experiment: string, fault: string): Projects {
  const options: ExecutorOptions = { fault: optionJson(fault) };
  const refusal = { executor, options, inputs: [], metadata: { description: fault } };
  const targets = Object.fromEntries(stageNames.map((stage) => [stage, refusal]));
  return { [experiment]: { name: basename(experiment), targets } };
}
