import type { ExperimentInput } from '@mathlens/experiment';
import { studyOptions, type StudyGroup } from '@mathlens/experiment/studies';
import { solvers, type ProbeSettings } from '@mathlens/probe/settings';
import { Option, type Command } from 'commander';
import { withActivations } from '../options/activations.ts';
import { forceOption } from '../options/force.ts';
import { numberList, wholeNumber, withModelOptions } from '../options/model.ts';
import { probedModels, type ProbedOptions } from '../options/probed-models.ts';
import { printResults } from '../results.ts';
import { testSetsOf, withTestSetOptions, type TestSetOptions } from '../options/test-sets.ts';

interface ProbeOptions
  extends
    ProbedOptions,
    TestSetOptions,
    Partial<Pick<ProbeSettings, 'solver' | 'rank' | 'maxEpochs'>> {
  activations?: string[];
  seeds?: number[];
  train?: number;
  dev?: number;
  test?: number;
  minTokens?: number;
  maxTokens?: number;
  controls: boolean;
  /** The values of the studies' flags. */
  [flag: string]: unknown;
}

const help = `
Without --train, --dev and --test, up to 7,000 formulas are drawn and split 5:1:1.
The rows of --activations are the tokens that "mathlens tokens" prints for the same formulas.

Examples:
  mathlens probe --model FacebookAI/roberta-base --formulas formulas.txt --layers 0,4-8 --out results
  mathlens probe --model trainer-output/ --model openai-community/gpt2 --formulas notes/ --out results
  mathlens probe --model openai-community/gpt2 --formulas notes/ --layers 4,6,8 --erase --out results
  mathlens probe --model openai-community/gpt2 --formulas notes/ --max-tokens 20 --test-tokens 21-64 --out results
  mathlens probe --activations vectors.safetensors --formulas formulas.txt --out results`;

function studyFlag({ flag, help }: (typeof studyOptions)[number]): Option {
  const option = new Option(flag, help);
  if (flag.endsWith('<list>')) return option.argParser(numberList);
  return option.isBoolean() ? option : option.argParser(wholeNumber);
}

/** The experiment's keys for the studies whose flags were given. */
function studyKeys(options: ProbeOptions): object {
  const keys: Partial<Record<StudyGroup, object>> = {};
  for (const study of studyOptions) {
    const value = options[studyFlag(study).attributeName()];
    if (value !== undefined) keys[study.group] = { ...keys[study.group], [study.key]: value };
  }
  return keys;
}

async function probe(options: ProbeOptions): Promise<void> {
  const { runExperiment } = await import('@mathlens/experiment');
  const { withDisplay } = await import('../terminal/display.ts');
  const { formulas, macros, train, dev, test, minTokens, maxTokens, layers, seeds, out, threads } =
    options;
  const experiment: ExperimentInput = {
    version: 1,
    title: 'Structural probes',
    engine: options.engine,
    arithmetic: options.arithmetic,
    data: {
      formulas,
      as: options.as,
      fields: options.fields,
      macros,
      train,
      dev,
      test,
      minTokens,
      maxTokens,
    },
    testSets: testSetsOf(options),
    models: [
      ...(await probedModels(options)),
      ...(options.activations ?? []).map((activations) => ({ activations })),
    ],
    input: options.input,
    pooling: options.pooling,
    controls: options.controls,
    ...studyKeys(options),
    layers,
    seeds,
    probe: { solver: options.solver, rank: options.rank, maxEpochs: options.maxEpochs },
  };
  await withDisplay((watcher) =>
    runExperiment(experiment, { out, threads, force: options.force, watcher }),
  );
  await printResults(out);
}

export function addProbeCommand(program: Command): void {
  const command = withActivations(withModelOptions(program.command('probe'), { several: true }))
    .description('Measure how well each layer of a model holds operator trees')
    .requiredOption('--out <folder>', 'where the results, the report and the probes go')
    .addOption(forceOption())
    .option(
      '--steps <list>',
      "a Trainer's checkpoints (default: all, or else its final model)",
      (text) => (text === 'all' ? text : text.split(',').map(wholeNumber)),
    )
    .option('--seeds <list>', 'one probe is trained for each (default: 1,2,3)', numberList)
    .option('--train <n>', 'formulas to train on', wholeNumber)
    .option('--dev <n>', 'formulas to choose the epoch and the layer on', wholeNumber)
    .option('--test <n>', 'formulas to score on', wholeNumber)
    .option('--min-tokens <n>', 'the shortest formula (default: 3)', wholeNumber)
    .option('--max-tokens <n>', 'the longest formula (default: 64)', wholeNumber)
    .addOption(
      new Option('--solver <name>', 'how probes are trained (default: fast)').choices(solvers),
    )
    .option('--rank <n>', 'dimensions that a probe projects into (default: 768)', wholeNumber)
    .option(
      '--max-epochs <n>',
      'the most passes over the train formulas (default: 40)',
      wholeNumber,
    )
    .option('--no-controls', 'skip the controls, which about double the work');
  withTestSetOptions(command);
  for (const study of studyOptions) command.addOption(studyFlag(study));
  command.addHelpText('after', help).action(probe);
}
