import { statSync } from 'node:fs';
import { InputError } from '@mathlens/core/errors';
import { checkOverwrite } from '@mathlens/core/overwriting';
import type { Precision } from '@mathlens/encoder';
import { Option, type Command } from 'commander';
import { forceOption } from '../options/force.ts';
import { sayingOmissions } from '../options/format.ts';
import { sourceOf, withModelOptions, type ModelOptions } from '../options/model.ts';
import { stderrProgress } from '../printing.ts';

const help = `
The file has a tensor layer.K for each layer, [tokens, width], with the formulas in input order.
Its metadata lists each formula's tokens.

Example:
  mathlens embed --model google-bert/bert-base-cased --formulas formulas.txt --out vectors.safetensors`;

const rejectionsShown = 5;

async function embed(options: ModelOptions & { dtype: Precision }): Promise<void> {
  if (statSync(options.out, { throwIfNoEntry: false })?.isDirectory())
    throw new InputError(`${options.out} is a folder. Give --out a file.`);
  checkOverwrite([options.out], options);
  const { readOperatorTrees, tokenTree } = await import('@mathlens/corpus');
  const { exportEmbeddings, openCheckpoint } = await import('@mathlens/encoder');
  const { formulaOf, withInput } = await import('@mathlens/experiment/formula-input');
  const progress = stderrProgress();
  const checkpoint = await openCheckpoint(withInput(await sourceOf(options), options), progress);
  const { trees, rejected } = await readOperatorTrees(options.formulas, {
    as: options.as,
    macros: options.macros,
    progress,
    fields: options.fields,
    ...sayingOmissions,
  });
  for (const { latex, reason } of rejected.slice(0, rejectionsShown))
    console.error(`Left out (${reason}): ${latex}`);
  if (trees.length === 0)
    throw new InputError(`No formula in ${options.formulas.join(', ')} parses.`);
  const formulas = trees.map((tree) => formulaOf(tokenTree(tree), options.input));
  await exportEmbeddings(checkpoint, formulas, {
    path: options.out,
    force: options.force,
    precision: options.dtype,
    layers: options.layers,
    engine: options.engine,
    threads: options.threads,
    progress,
  });
  const left = rejected.length ? ` Left out, because they do not parse: ${rejected.length}.` : '';
  console.error(`Formulas written to ${options.out}: ${trees.length}.${left}`);
}

export function addEmbedCommand(program: Command): void {
  withModelOptions(program.command('embed'))
    .description('Write the token vectors of the layers of a model to a safetensors file')
    .requiredOption('--out <file>', 'the safetensors file to write')
    .addOption(forceOption())
    .addOption(
      new Option('--dtype <type>', 'how numbers are stored')
        .choices(['float32', 'float16'])
        .default('float32'),
    )
    .addHelpText('after', help)
    .action(embed);
}
