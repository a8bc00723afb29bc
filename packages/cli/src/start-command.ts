import { basename, join } from 'node:path';
import type { Command } from 'commander';
import { printResults } from './results.ts';
import { printLine, stderrProgress } from './printing.ts';

const folderOf = (name: string): string => join('pipelines', name);

async function start(
  given: string | undefined,
  { without = [], dryRun }: { without?: string[]; dryRun?: boolean },
): Promise<void> {
  const name = given && basename(given);
  const { checkRuntimeFor, checkStudiesIn, describeCost, fetchModels, leaveOut } =
    await import('@mathlens/experiment/preparation');
  const { runThroughNx } = await import('@mathlens/nx-plugin/run-nx');
  const folder = folderOf(name ?? 'starter');
  await leaveOut(folder, without);
  if (dryRun) return printLine(await describeCost(folder));
  await checkRuntimeFor(folder);
  const obstacle = name ? undefined : await fetchModels(folder, stderrProgress());
  const fallback = obstacle !== undefined;
  const notice = `The starter's model could not be fetched from the hub: ${obstacle}\nThe offline experiment runs in its place, with an untrained encoder as a control.`;
  if (fallback) console.error(`${notice}\n`);
  const project = name ?? (fallback ? 'offline' : 'starter');
  await checkStudiesIn(folderOf(project));
  process.exitCode = await runThroughNx(project);
  if (process.exitCode !== 0) return;
  await printResults(join(folderOf(project), 'out'));
  // Nx's log has pushed the first notice off the screen by now.
  if (fallback) console.error(`\n${notice}`);
}

export function addStartCommand(program: Command): void {
  program
    .command('start')
    .description('Run an experiment of this workspace through Nx, and print its tables')
    .argument('[name]', 'a folder under pipelines/; by default starter, or offline without the hub')
    .option('--without <models>', 'leave these models out, with commas between', (list) =>
      list.split(','),
    )
    .option('--dry-run', 'only print the disk and the work that its probing needs')
    .addHelpText(
      'after',
      '\nExamples:\n  mathlens start offline\n  mathlens start operator-trees --dry-run',
    )
    .action(start);
}
