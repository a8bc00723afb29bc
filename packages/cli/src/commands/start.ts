import { basename, join } from 'node:path';
import type { Progress } from '@mathlens/core/progress';
import type { Command } from 'commander';
import { printResults, printSummary } from '../results.ts';
import { printLine, stderrProgress } from '../printing.ts';
import type { Display } from '../terminal/display.ts';

const folderOf = (name: string): string => join('pipelines', name);

interface StartOptions {
  without?: string[];
  dryRun?: boolean;
  verbose?: boolean;
  tables?: boolean;
}

/** The starter if its model can be had, and otherwise the offline experiment. */
async function defaultExperiment(progress: Progress): Promise<string> {
  const { fetchModels } = await import('@mathlens/experiment/preparation');
  const obstacle = await fetchModels(folderOf('starter'), progress);
  if (obstacle === undefined) return 'starter';
  console.error(`The starter's model could not be fetched from the hub: ${obstacle}`);
  console.error(
    'The offline experiment runs in its place, with an untrained encoder as a control.',
  );
  return 'offline';
}

/** Without a display, Nx's log goes to stderr. */
async function run(
  name: string | undefined,
  display?: Display,
): Promise<{ folder: string; status: number; said?: ReadonlySet<string> }> {
  const { checkStudiesIn } = await import('@mathlens/experiment/preparation');
  const { expectedTasksIn } = await import('@mathlens/experiment/progress');
  const { runThroughNx } = await import('@mathlens/nx-plugin/run-nx');
  const project = name ?? (await defaultExperiment(display?.progress ?? stderrProgress()));
  const folder = folderOf(project);
  await checkStudiesIn(folder);
  display?.onPlan(await expectedTasksIn(folder));
  return { folder, status: await runThroughNx(project, display), said: display?.said };
}

async function start(
  given: string | undefined,
  { without = [], dryRun, verbose, tables }: StartOptions,
): Promise<void> {
  const name = given && basename(given);
  const { checkFormulasIn, checkRuntimeFor, describeCost, leaveOut } =
    await import('@mathlens/experiment/preparation');
  const asked = folderOf(name ?? 'starter');
  await leaveOut(asked, without);
  if (dryRun) return printLine(await describeCost(asked));
  await checkFormulasIn(asked);
  await checkRuntimeFor(asked);
  const { withDisplay } = await import('../terminal/display.ts');
  const { folder, status, said } = await (verbose
    ? run(name)
    : withDisplay((display) => run(name, display)));
  process.exitCode = status;
  if (status !== 0) return;
  const out = join(folder, 'out');
  await (tables ? printResults(out) : printSummary(out, said));
  // Nx's log has pushed the first notice off the screen by now.
  if (verbose && folder !== asked)
    console.error(
      "\nThis was the offline experiment, because the starter's model could not be fetched.",
    );
}

export function addStartCommand(program: Command): void {
  program
    .command('start')
    .description('Run an experiment of this workspace through Nx, and print its findings')
    .argument('[name]', 'a folder under pipelines/; by default starter, or offline without the hub')
    .option('--without <models>', 'leave these models out, with commas between', (list) =>
      list.split(','),
    )
    .option('--dry-run', 'only print the disk and the work that its probing needs')
    .option('--tables', 'print the tables of every layer and control, in place of the summary')
    .option('--verbose', "show Nx's own output, in place of the progress bar")
    .addHelpText(
      'after',
      '\nExamples:\n  mathlens start offline\n  mathlens start operator-trees --dry-run',
    )
    .action(start);
}
