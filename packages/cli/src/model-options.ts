import { engineNames, type EngineOptions } from '@mathlens/compute/engines';
import { InputError } from '@mathlens/compute/errors';
import type { ModelSource } from '@mathlens/encoder';
import { InvalidArgumentError, Option, type Command } from 'commander';

/** What `embed` and `probe` are both told. */
export interface ModelOptions extends EngineOptions {
  model: string;
  revision?: string;
  formulas: string[];
  macros?: string;
  out: string;
}

export function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text.trim())) throw new InvalidArgumentError('Give a whole number.');
  return Number(text);
}

export function withModelOptions(command: Command): Command {
  return command
    .requiredOption('--model <id or folder>', 'a Hugging Face id, or a folder from save_pretrained')
    .option('--revision <name>', "the id's branch, tag or commit (default: main)")
    .requiredOption('--formulas <path...>', 'files, folders or archives of formulas')
    .option('--macros <file>', 'macro definitions that the formulas use')
    .addOption(
      new Option('--engine <name>', 'what computes (default: onnx-cpu)').choices(engineNames),
    )
    .option('--threads <n>', 'threads to compute on (default: all cores)', wholeNumber);
}

export async function sourceOf({ model, revision }: ModelOptions): Promise<ModelSource> {
  const { modelSource } = await import('@mathlens/encoder/model');
  const source = modelSource(model);
  if ('id' in source) return { ...source, revision };
  if (revision) throw new InputError(`${model} is a folder, so it has no revisions.`);
  return source;
}
