// Turns each experiment file into Nx projects.
import { basename, dirname, join } from 'node:path';
import { errorMessage, InputError, isUsersFault } from '@mathlens/core/errors';
import { readExperiment } from '@mathlens/experiment/file';
import { planExperiment } from '@mathlens/experiment/plan';
import type { CreateNodesContext, CreateNodesResultArray } from '@nx/devkit';
import { checkExperimentName } from './names.ts';
import { projectsOf, refusedProject, type Projects } from './projects.ts';
import { openSourceCache, type SourceCache } from './source-cache.ts';

interface Workspace {
  workspaceRoot: string;
  files: readonly string[];
  sources: SourceCache;
}

async function projectsIn(
  file: string,
  { workspaceRoot, files, sources }: Workspace,
): Promise<Projects> {
  const experiment = dirname(file);
  try {
    checkExperimentName(basename(experiment));
    if (files.some((other) => other !== file && dirname(other) === experiment))
      throw new InputError('Its folder holds experiment.yaml and experiment.yml. Remove one.');
    const content = await readExperiment(join(workspaceRoot, file), file);
    const plan = await planExperiment(content, join(workspaceRoot, experiment));
    const tasks = await Promise.all(
      plan.map(async (task) => ({ task, source: await sources.sourceOf(task) })),
    );
    return projectsOf({ workspaceRoot, experiment, tasks });
  } catch (error) {
    // Throwing would stop Nx for every other experiment too.
    if (!isUsersFault(error)) throw error;
    const message = errorMessage(error);
    return refusedProject(experiment, message.includes(file) ? message : `${file}: ${message}`);
  }
}

export async function createProjects(
  files: readonly string[],
  { workspaceRoot }: CreateNodesContext,
): Promise<CreateNodesResultArray> {
  const sources = await openSourceCache(workspaceRoot);
  const workspace = { workspaceRoot, files, sources };
  const found = await Promise.all(
    files.map(async (file) => [file, { projects: await projectsIn(file, workspace) }] as const),
  );
  await sources.save();
  return found;
}
