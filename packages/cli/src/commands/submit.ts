import { basename, join } from 'node:path';
import type { ResourceFlags, Submitted } from '@mathlens/nx-plugin/cluster';
import type { Command } from 'commander';
import { printLine } from '../printing.ts';

const resourceFlags = {
  '--partition <name>': 'the partition',
  '--account <name>': 'the account to charge',
  '--cpus <count>': 'cores for each task',
  '--memory <size>': 'memory for each task, such as 16G, or none to leave the option out',
  '--time <limit>': 'the time limit of each task, such as 4:00:00',
  '--gpus <count>': 'GPUs for each task',
  '--sbatch <option>': 'a further option of sbatch, such as --qos=short',
};

function summary(name: string, result: Submitted, dryRun?: boolean): string {
  const { done, queued, cancelled, batches, logs } = result;
  const missing = batches.flatMap(({ jobs }) => jobs).length;
  const counts = `${done.length} done, ${queued.length} already queued or running, ${missing} ${dryRun ? 'to submit' : 'submitted'}`;
  return [
    ...cancelled.map(
      ({ id, task }) => `${dryRun ? 'Would cancel' : 'Cancelled'} the outdated job ${id}, ${task}.`,
    ),
    `Tasks of ${name}: ${counts}.`,
    ...(missing > 0 && !dryRun ? [`The logs go to ${logs}.`] : []),
    ...(missing + queued.length === 0 ? [`The report is in pipelines/${name}/out.`] : []),
  ].join('\n');
}

async function submit(
  given: string,
  { without = [], dryRun, ...resources }: ResourceFlags & { without?: string[]; dryRun?: boolean },
): Promise<void> {
  const name = basename(given);
  const { leaveOut } = await import('@mathlens/experiment/preparation');
  const { submitExperiment } = await import('@mathlens/nx-plugin/cluster');
  await leaveOut(join('pipelines', name), without);
  const result = await submitExperiment(name, { resources, dryRun });
  for (const { command, jobs } of result.batches) {
    if (dryRun) await printLine(`# ${command}`);
    for (const { id, task } of jobs) await printLine(`${id}\t${task}`);
  }
  console.error(summary(name, result, dryRun));
}

export function addSubmitCommand(program: Command): void {
  const command = program
    .command('submit')
    .description("Hand an experiment's missing tasks to Slurm, and print each one's job id")
    .argument('<name>', 'a folder under pipelines/')
    .option('--dry-run', 'only print the sbatch commands and their tasks')
    .option('--without <models>', 'leave these models out, with commas between', (list) =>
      list.split(','),
    );
  for (const [flag, description] of Object.entries(resourceFlags))
    command.option(flag, description, (value, earlier: string[] = []) => [...earlier, value]);
  command
    .addHelpText(
      'after',
      `
A resource holds for every stage, or for one as STAGE=VALUE. Flags may be repeated, and overrule
pipelines/NAME/slurm.yaml.

Examples:
  mathlens submit operator-trees --dry-run
  mathlens submit operator-trees --partition cpu --time embed=8:00:00`,
    )
    .action(submit);
}
