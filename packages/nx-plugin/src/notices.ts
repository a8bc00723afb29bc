import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { isUsersFault } from '@mathlens/core/errors';
import type { PostTasksExecutionContext, PreTasksExecutionContext } from '@nx/devkit';
import { estimateProbing, estimateText, sampleSizes } from '@mathlens/experiment/estimate';
import { readExperimentIn } from '@mathlens/experiment/file';
import { modelsInUse, nameWithStep } from '@mathlens/experiment/models';
import type { Experiment } from '@mathlens/experiment/schema';
import { stageNames } from '@mathlens/experiment/task';
import { splitProject, taskProject } from './names.ts';
import { isWatched } from './watching/watch-nx.ts';

/** A run with fewer formulas, summed over its models, starts without an estimate. */
const largeRun = 20_000;

/** A faulty experiment is reported by its own tasks. */
async function ifSound<T>(work: () => Promise<T>): Promise<T | undefined> {
  return work().catch((error: unknown) => {
    if (!isUsersFault(error)) throw error;
    return undefined;
  });
}

/** Nx does not tell a plugin which projects will run, so they are read off its command line. */
export function projectsNamed(argv: readonly string[], projects: readonly string[]): string[] {
  const all = argv.flatMap((word) => word.split(/[=,:\s]/));
  const cut = all.includes('--exclude') ? all.indexOf('--exclude') : all.length;
  const [words, excluded] = [all.slice(0, cut), all.slice(cut)];
  // A run of the packages' checks starts no experiment.
  const namesTask = words.some((word) => stageNames.some((stage) => word.split('-')[0] === stage));
  const everything =
    namesTask &&
    words.includes('run-many') &&
    !words.some((word) => /^(-p|--projects)$/.test(word));
  const among = (patterns: string[], project: string): boolean =>
    patterns.some((word) =>
      word.endsWith('*') ? project.startsWith(word.slice(0, -1)) : word === project,
    );
  return projects.filter(
    (project) => (everything || among(words, project)) && !among(excluded, project),
  );
}

const isLarge = (experiment: Experiment, folder: string): boolean =>
  sampleSizes(experiment).all * modelsInUse(experiment, folder).models.length >= largeRun;

/** The disk and the work that the large experiments of a run need. */
export async function beforeRun({
  workspaceRoot,
  argv,
}: PreTasksExecutionContext): Promise<string[]> {
  const pipelines = join(workspaceRoot, 'pipelines');
  const projects = (await ifSound(async () => readdirSync(pipelines))) ?? [];
  const notices = projectsNamed(argv, projects).map((name) =>
    ifSound(async () => {
      const experiment = await readExperimentIn(join(pipelines, name));
      if (isLarge(experiment, join(pipelines, name)))
        return estimateText(name, await estimateProbing(experiment, join(pipelines, name)));
    }),
  );
  return (await Promise.all(notices)).filter((notice) => notice !== undefined);
}

async function failedModels(
  folder: string,
  project: string,
  failures: Map<string, string>,
): Promise<string | undefined> {
  const { models, without } = modelsInUse(await readExperimentIn(folder), folder);
  const embedding = (slug: string): string => taskProject(project, `embed-${slug}`);
  const failed = models.filter(({ slug }) => failures.has(embedding(slug)));
  if (failed.length === 0) return undefined;
  const causes = failed.map(({ slug, ...model }) => {
    // Without Nx's log, each cause still stands on the screen.
    if (isWatched()) return `  ${nameWithStep(model)}`;
    const cause = /mathlens: (.*)/.exec(failures.get(embedding(slug))!)?.[1];
    return `  ${nameWithStep(model)}: ${cause?.trim() ?? 'see its log above.'}`;
  });
  const slugs = [...without, ...failed].map(({ slug }) => slug).join(',');
  const mend = [
    'What the other models have finished is cached. For a report without these, run:',
    `  npx mathlens start ${project} --without ${slugs}`,
  ];
  return [
    `${project} has no new report, because ${failed.length} of its ${models.length} models failed:`,
    ...causes,
    ...(failed.length < models.length ? mend : []),
  ].join('\n');
}

/** Names the models that failed in a run, and says how to report without them. */
export async function afterRun({
  workspaceRoot,
  taskResults,
}: PostTasksExecutionContext): Promise<string[]> {
  const failed = Object.values(taskResults).filter(({ status }) => status === 'failure');
  const failures = new Map(
    failed.map(({ task, terminalOutput }) => [task.target.project, terminalOutput ?? '']),
  );
  const projects = [...new Set([...failures.keys()].map((name) => splitProject(name).experiment))];
  const notices = projects.map((project) =>
    ifSound(() => failedModels(join(workspaceRoot, 'pipelines', project), project, failures)),
  );
  return (await Promise.all(notices)).filter((notice) => notice !== undefined);
}
