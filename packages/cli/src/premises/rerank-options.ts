// The flags that let a trained model rerank suggestions, and the model that they name.
import type { EngineOptions } from '@mathlens/compute/engines';
import { InputError } from '@mathlens/core/errors';
import type { Reranking } from '@mathlens/premises/finder';
import { rerankDefaults } from '@mathlens/premises/names';
import type { TrainedModel } from '@mathlens/premises/neural';
import { InvalidArgumentError, type Command } from 'commander';
import { checkRuntime } from '../options/model.ts';

export interface RerankFlags extends EngineOptions {
  rerank?: string;
  rerankCandidates?: number;
  rerankWeight?: number;
}

export function positiveInteger(value: string): number {
  if (!/^[1-9]\d*$/.test(value)) throw new InvalidArgumentError('Give a whole number from 1.');
  return Number(value);
}

function fraction(value: string): number {
  if (/^\d*\.?\d+$/.test(value) && Number(value) <= 1) return Number(value);
  throw new InvalidArgumentError('Give a number from 0 to 1, such as 0.5.');
}

export function withRerankOptions(command: Command): Command {
  const { candidates, weight } = rerankDefaults;
  return command
    .option('--rerank <file>', 'let a STAR that an experiment trained reorder the suggestions')
    .option(
      '--rerank-candidates <count>',
      `how many of the ranker's best it reorders (default: ${candidates})`,
      positiveInteger,
    )
    .option(
      '--rerank-weight <share>',
      `its part in the order, up to 1 for it alone (default: ${weight})`,
      fraction,
    );
}

/** Loads tfjs, which a question without a model never waits for. */
export async function openModel(
  path: string,
  { engine, threads }: EngineOptions,
): Promise<TrainedModel> {
  await checkRuntime();
  const { openPairModel } = await import('@mathlens/premises/neural');
  const model = await openPairModel(path, { engine, threads });
  for (const notice of model.notices) console.error(notice);
  return model;
}

export async function rerankingOf(flags: RerankFlags): Promise<Reranking | undefined> {
  const { rerank, rerankCandidates: candidates, rerankWeight: weight } = flags;
  if (rerank !== undefined) return { model: await openModel(rerank, flags), candidates, weight };
  if (candidates === undefined && weight === undefined) return undefined;
  const stray = candidates === undefined ? 'weight' : 'candidates';
  throw new InputError(`--rerank-${stray} needs a model. Name its file with --rerank.`);
}
