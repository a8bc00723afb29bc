// The file of a trained model: its weights, and all that is needed to score new texts with them.
import { stat } from 'node:fs/promises';
import { errorCode, InputError } from '@mathlens/core/errors';
import type { Parameters } from '@mathlens/compute/training';
import type { ModelInfo } from '@mathlens/encoder/model';
import { util } from '@tensorflow/tfjs';
import { bestThreshold } from '../../evaluation/metrics.ts';
import type { LabelledPair } from '../../library/task.ts';
import { tokenizationVersion } from '../../library/tokens.ts';
import type { PairModel } from '../model.ts';
import { pairModelFormat, readParameters, writeParameters } from '../parameter-file.ts';
import { siameseModels } from '../settings.ts';
import type { SiameseModel, SiameseSettings, TrainingSettings } from '../settings.ts';
import { parameterShapes, type Architecture } from '../star.ts';
import { streamsOf } from '../streams.ts';
import type { Trained } from '../train.ts';

/** The file's metadata. The first release wrote neither `threshold` nor `tokenization`. */
interface About {
  model: SiameseModel | 'pair-classifier';
  training: TrainingSettings;
  /** What a pair classifier was fine-tuned from. */
  encoder?: ModelInfo;
  vocabularies: PairModel['vocabularies'];
  /** The log-odds from which answering yes has the best F1 on dev. */
  threshold?: number;
  tokenization?: number;
}

/** A training run that has ended. */
export interface FinishedRun extends Pick<About, 'training' | 'encoder'> {
  kind: About['model'];
  model: PairModel;
  trained: Trained;
  dev: readonly LabelledPair[];
}

export function writePairModel(path: string, run: FinishedRun): Promise<void> {
  const { kind, model, training, encoder, trained } = run;
  const labels = run.dev.map(({ label }) => label);
  const about: About = {
    model: kind,
    training,
    encoder,
    vocabularies: model.vocabularies,
    threshold: bestThreshold(labels, trained.scores.dev),
    tokenization: tokenizationVersion,
  };
  const file = { values: trained.weights, shapes: model.loss.shapes, about };
  return writeParameters(path, pairModelFormat, file);
}

export interface StoredSiamese {
  kind: SiameseModel;
  architecture: Architecture;
  maxTokens: number;
  vocabularies: string[][];
  weights: Parameters;
  threshold?: number;
  tokenization: number;
}

const whereModelsLie =
  "Name a model that an experiment trained, such as models/star/random-1.safetensors in its results' folder.";

async function checkIsFile(path: string): Promise<void> {
  const found = await stat(path).catch((error: unknown) => {
    if (errorCode(error) !== 'ENOENT') throw error;
    throw new InputError(`${path} does not exist. ${whereModelsLie}`);
  });
  if (found.isDirectory()) throw new InputError(`${path} is a folder. ${whereModelsLie}`);
}

/** Reads STAR or one of its variants, and refuses any other file with the reason. */
export async function readSiamese(path: string): Promise<StoredSiamese> {
  await checkIsFile(path);
  const { values: weights, about } = await readParameters<Partial<About>>(
    path,
    pairModelFormat,
  ).catch((error: unknown) => {
    const isOfAnotherKind = error instanceof InputError && error.message.includes(' is not ');
    throw isOfAnotherKind ? new InputError(`${error.message} ${whereModelsLie}`) : error;
  });
  const { model: kind, training, vocabularies, threshold, tokenization = 1 } = about;
  if (!kind || !training || !vocabularies)
    throw new InputError(`${path} has weights, but no settings or vocabulary. ${whereModelsLie}`);
  if (kind === 'pair-classifier') {
    throw new InputError(
      `${path} is a pair classifier, which cannot read new texts: the file has no tokenizer, and embeddings only for the pieces of its own library. Use one of ${siameseModels.join(', ')}.`,
    );
  }
  if (!siameseModels.includes(kind) || tokenization > tokenizationVersion) {
    throw new InputError(
      `${path} has a model or a way of splitting texts that this release does not know. Upgrade mathlens.`,
    );
  }
  const { width, hidden, heads, maxTokens } = training as SiameseSettings;
  const vocabulary = vocabularies.map(({ length }) => length);
  const architecture = { streams: streamsOf[kind], vocabulary, width, hidden, heads };
  for (const [name, shape] of Object.entries(parameterShapes(architecture))) {
    if (weights[name]?.length !== util.sizeFromShape(shape))
      throw new InputError(`${path} has no ${name} that fits its settings. Train the model again.`);
  }
  const entries = vocabularies as string[][];
  return { kind, architecture, maxTokens, vocabularies: entries, weights, threshold, tokenization };
}
