import {
  arithmetics,
  engineNames,
  type Arithmetic,
  type EngineOptions,
} from '@mathlens/compute/engines';
import { InputError } from '@mathlens/core/errors';
import { formulaFormats, type FormulaFormat } from '@mathlens/corpus/formats';
import type { ModelSource, Pooling } from '@mathlens/encoder';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { asOption, fieldsOption } from './format.ts';
import { collect } from './repeated-flags.ts';

/** What `embed` and `probe` are both told. */
export interface ModelOptions extends EngineOptions {
  model: string;
  revision?: string;
  base?: string;
  tokenizer?: string;
  lowercase?: boolean;
  markers?: string[];
  input?: 'spaced' | 'written' | 'repeated';
  pooling?: Pooling;
  arithmetic?: Arithmetic;
  layers?: 'all' | number[];
  formulas: string[];
  as?: FormulaFormat;
  fields?: string[];
  macros?: string;
  out: string;
  force?: boolean;
}

export function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text.trim())) throw new InvalidArgumentError('Give a whole number.');
  return Number(text);
}

export function numberList(text: string): number[] {
  return text.split(',').flatMap((part) => {
    const [, first, last = first] = /^\s*(\d+)(?:-(\d+))?\s*$/.exec(part) ?? [];
    const length = Number(last) - Number(first) + 1;
    if (!(length >= 1 && length <= 1000))
      throw new InvalidArgumentError('Give a list such as 0,4-8.');
    return Array.from({ length }, (_, index) => Number(first) + index);
  });
}

export function arithmeticOption(byDefault = 'float32'): Option {
  const help = `how the model's dense layers multiply: int8 is faster, and less exact (default: ${byDefault})`;
  return new Option('--arithmetic <kind>', help).choices(arithmetics);
}

export function withEngineOptions(command: Command): Command {
  return command
    .addOption(
      new Option('--engine <name>', 'what computes (default: onnx-cpu)').choices(engineNames),
    )
    .option('--threads <n>', 'threads to compute on (default: all cores)', wholeNumber);
}

/**
 * Says in one line why ONNX Runtime does not load, if it does not. In a checkout the tokenizers'
 * library imports it too, and Node reports that failure with a stack trace even where it is caught.
 */
export async function checkRuntime(): Promise<void> {
  await (await import('@mathlens/compute/onnx-runtime')).loadRuntime();
}

/** With `several`, `--model` and `--revision` may be repeated, and each gives a list. */
export function withModelOptions(command: Command, { several = false } = {}): Command {
  command.hook('preAction', checkRuntime);
  const repeatable = (flags: string, help: string, more: string): Option =>
    several ? new Option(flags, `${help}; ${more}`).argParser(collect) : new Option(flags, help);
  command
    .addOption(
      repeatable(
        '--model <id or folder>',
        'a Hugging Face id, or a folder from save_pretrained',
        'repeat it for several',
      ).makeOptionMandatory(),
    )
    .addOption(
      repeatable(
        '--revision <name>',
        "the id's branch, tag or commit (default: main)",
        'repeat it for the steps of a training run',
      ),
    )
    .option('--base <id or folder>', "a LoRA adapter's base, in place of the one that it names")
    .requiredOption('--formulas <path...>', 'files, folders or archives of formulas')
    .addOption(asOption(formulaFormats))
    .addOption(fieldsOption())
    .option('--macros <file>', 'macro definitions that the formulas use, or the preset proofwiki')
    .option('--tokenizer <id or folder>', "borrow another model's tokenizer")
    .option('--lowercase', 'lowercase formulas, whatever the tokenizer says')
    .option('--no-lowercase', 'keep their case, whatever the tokenizer says')
    .option('--markers <texts...>', 'two texts to put before and after each formula')
    .addOption(
      new Option(
        '--input <form>',
        'feed tokens joined by spaces, the LaTeX, or the tokens twice (default: spaced)',
      ).choices(['spaced', 'written', 'repeated']),
    )
    .addOption(
      new Option(
        '--pooling <kind>',
        "a token's vector is the mean of its pieces, or the last (default: mean)",
      ).choices(['mean', 'last']),
    )
    .addOption(arithmeticOption())
    .option('--layers <list>', '0 is the embedding output (default: all)', (text) =>
      text === 'all' ? text : numberList(text),
    );
  return withEngineOptions(command);
}

export async function sourceOf({
  model,
  revision,
  base,
  tokenizer,
  lowercase,
  markers,
}: ModelOptions): Promise<ModelSource> {
  const { modelSource } = await import('@mathlens/encoder/model');
  const source = modelSource(model);
  if (revision && !('id' in source))
    throw new InputError(`${model} is a folder, so it has no revisions.`);
  if (markers && markers.length !== 2)
    throw new InputError("--markers takes two texts, as in: --markers '[MATH]' '[/MATH]'");
  return {
    ...source,
    ...(revision && { revision }),
    ...(base && { base: modelSource(base) as ModelSource['base'] }),
    ...(tokenizer && { tokenizer: modelSource(tokenizer) as ModelSource['tokenizer'] }),
    ...(lowercase !== undefined && { lowercase }),
    ...(markers && { markers: markers as [string, string] }),
  };
}

/** The flags that choose among the probes of `--probe`. */
export function withProbeChoice(command: Command, seedByDefault = 'the first'): Command {
  return command
    .hook('preAction', async () => {
      if (command.opts().probe !== undefined) await checkRuntime();
    })
    .option('--model <name or folder>', "which of the results' models, or where it has moved")
    .option('--tokenizer <folder>', 'where a tokenizer that it borrowed has moved')
    .option('--step <n>', 'of a training run; by default the last', wholeNumber)
    .option('--layer <n>', 'by default the best on dev', wholeNumber)
    .option('--seed <n>', `by default ${seedByDefault}`, wholeNumber)
    .addOption(arithmeticOption('as the probe was trained'));
}
