import { InputError } from '@mathlens/core/errors';
import type { FetchOptions, FetchOutcome } from '@mathlens/experiment';
import { Option, type Command } from 'commander';
import { printLine, stderrProgress } from '../printing.ts';

interface Options extends Pick<FetchOptions, 'dataset' | 'revision'> {
  without?: string[];
}

const help = `
With HF_HUB_OFFLINE=1 it asks the hub nothing, and so checks the models in the cache.

Examples:
  mathlens fetch operator-trees
  mathlens fetch FacebookAI/roberta-base
  mathlens fetch math-se --dataset`;

async function printOutcome({ kind, name, commit, failure }: FetchOutcome): Promise<void> {
  if (failure !== undefined) return console.error(`Failed: ${kind} ${name}: ${failure}`);
  await printLine(`Ready: ${kind} ${name}${commit ? ` (${commit.slice(0, 7)})` : ''}`);
}

async function fetchAll(name: string, { without, ...options }: Options): Promise<void> {
  const { experimentFolder, fetchInputs, leaveOut } =
    await import('@mathlens/experiment/preparation');
  const folder = experimentFolder(name);
  if (without) {
    if (!folder) throw new InputError(`--without is for experiments, and ${name} is none.`);
    await leaveOut(folder, without);
  }
  const progress = stderrProgress();
  const outcomes = await fetchInputs(name, { ...options, progress, onFetched: printOutcome });
  const failed = outcomes.filter(({ failure }) => failure !== undefined);
  if (outcomes.length === 0) console.error(`${name} needs no downloads.`);
  if (failed.length === 0) return;
  if (!folder && failed[0]!.kind === 'model' && !name.includes('/'))
    throw new InputError(
      `${name} was taken for a model, since no experiment under pipelines/ and no data set has that name.`,
    );
  throw new InputError(
    `${failed.length} of ${outcomes.length} could not be fetched. Another fetch keeps what has arrived.`,
  );
}

export function addFetchCommand(program: Command): void {
  program
    .command('fetch')
    .description("Download an experiment's models and data sets, for a run without a network")
    .argument('<name>', 'a folder under pipelines/, or else a data set or a hub id')
    .addOption(
      new Option(
        '--dataset',
        'take the name for a data set, even if an experiment has it',
      ).conflicts(['revision', 'without']),
    )
    .option('--revision <name>', "a hub id's branch, tag or commit (default: main)")
    .option('--without <models>', 'leave these models out, with commas between', (list) =>
      list.split(','),
    )
    .addHelpText('after', help)
    .action(fetchAll);
}
