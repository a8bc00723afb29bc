import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { engineVersion, graphDigest, InputError, type EngineOptions } from '@mathlens/compute';
import { cacheRoot, sha256 } from '@mathlens/core/files';
import { seededRandom } from '@mathlens/core/random';
import {
  compileTraining,
  startingState,
  trainingDefinition,
  weightsOf,
  type Parameters,
  type Trainer,
} from '@mathlens/compute/training';
import { packageDigest } from '@mathlens/core/source-digest';
import type { PairScores } from '../evaluation/evaluation.ts';
import { bestThreshold, countOutcomes, pairMetrics } from '../evaluation/metrics.ts';
import type { LabelledPair, PairTask } from '../library/task.ts';
import { readCheckpoint, writeCheckpoint, type EpochRecord, type Snapshot } from './checkpoint.ts';
import type { PairModel, Trainable } from './model.ts';
import { balancedEpoch } from './sampling.ts';
import { pretrainEpochCost, type TrainingSettings } from './settings.ts';

type Splits = Pick<PairTask, 'train' | 'dev' | 'test'>;

export interface Trained {
  scores: PairScores;
  curve: EpochRecord[];
  /** The epochs of `PairModel.pretraining`, which came before those of `curve`. */
  pretraining?: EpochRecord[];
  /** Of the best epoch on dev. */
  weights: Parameters;
}

export interface TrainingOptions extends EngineOptions {
  onProgress?: (share: number) => void;
  /** Called once the epoch's checkpoint is written. */
  onEpoch?: (curve: readonly EpochRecord[]) => void;
}

function bestF1(pairs: readonly LabelledPair[], scores: number[]): number {
  const labels = pairs.map(({ label }) => label);
  const threshold = bestThreshold(labels, scores);
  return pairMetrics(
    countOutcomes(
      labels,
      scores.map((score) => score >= threshold),
    ),
  ).f1;
}

/** `share` is how much of the training is done. */
function rateAt(share: number, { learningRate, schedule }: TrainingSettings): number {
  return schedule === 'constant'
    ? learningRate
    : learningRate * Math.min(share / 0.05, (1 - share) / 0.95);
}

/** Each epoch has a generator of its own, so a resumed run sees the batches of an unbroken one. */
function epochOf(
  model: Trainable,
  train: Splits['train'],
  settings: TrainingSettings,
  epoch: number,
): { total: number; batches: ReturnType<Trainable['batches']> } {
  const random = seededRandom('epoch', settings.seed, epoch);
  const pairs = balancedEpoch(train, model.groupsPairs, random).slice(0, settings.maxPairs);
  return { total: pairs.length, batches: model.batches(pairs, random) };
}

/** Named after all that the run depends on, so that no other run can resume from it. */
function checkpointPath(
  model: Trainable,
  { train, dev }: Splits,
  settings: TrainingSettings,
  options: EngineOptions,
): string {
  const digests = (arrays: object): string[] =>
    Object.values(arrays).map((array: Int32Array) => sha256(new Uint8Array(array.buffer)));
  const batches = Array.from(epochOf(model, train, settings, 0).batches, ({ batch }) =>
    sha256(digests(batch).join()),
  );
  const graph = graphDigest(trainingDefinition(model.loss));
  const key = sha256(
    JSON.stringify([
      graph,
      packageDigest(import.meta.url),
      engineVersion(options),
      model.digest,
      digests(model.start),
      batches,
      settings,
      train,
      dev,
    ]),
  );
  return join(cacheRoot(), 'training', `${key}.safetensors`);
}

async function runEpoch(
  trainer: Trainer,
  from: Snapshot,
  { total, batches }: ReturnType<typeof epochOf>,
  { settings, onProgress }: TrainingOptions & { settings: TrainingSettings },
): Promise<Pick<Snapshot, 'state' | 'steps'> & { loss: number }> {
  let { state, steps } = from;
  let [done, loss] = [0, 0];
  for (const { batch, pairs } of batches) {
    const share = (from.curve.length + (done + pairs / 2) / total) / settings.epochs;
    onProgress?.(share);
    const result = await trainer.step(state, batch, {
      step: ++steps,
      learningRate: rateAt(share, settings),
      weightDecay: settings.weightDecay,
    });
    if (!Number.isFinite(result.loss))
      throw new InputError('The training loss is not a number. Lower the learning rate.');
    state = result.state;
    done += pairs;
    loss += (result.loss * pairs) / total;
  }
  return { state, steps, loss };
}

async function trainEpochs(
  model: Trainable,
  splits: Splits,
  settings: TrainingSettings,
  options: TrainingOptions,
): Promise<Trained> {
  const path = checkpointPath(model, splits, settings, options);
  let run = (await readCheckpoint(path)) ?? {
    state: startingState(model.start),
    steps: 0,
    curve: [],
    best: model.start,
    devScores: [],
  };
  const [trainer, scorer] = [await compileTraining(model.loss, options), await model.scorer()];
  try {
    while (run.curve.length < settings.epochs) {
      const epoch = epochOf(model, splits.train, settings, run.curve.length);
      const { state, steps, loss } = await runEpoch(trainer, run, epoch, { ...options, settings });
      const devScores = await scorer.score(weightsOf(state), splits.dev);
      const devF1 = bestF1(splits.dev, devScores);
      const improved = run.curve.every((earlier) => devF1 > earlier.devF1);
      run = {
        ...run,
        state,
        steps,
        curve: [...run.curve, { loss, devF1 }],
        ...(improved && { best: weightsOf(state), devScores }),
      };
      await writeCheckpoint(path, run);
      options.onEpoch?.(run.curve);
    }
    const test = await scorer.score(run.best, splits.test);
    await rm(path, { force: true });
    options.onProgress?.(1);
    return { scores: { dev: run.devScores, test }, curve: run.curve, weights: run.best };
  } finally {
    await trainer.release();
    await scorer.release();
  }
}

/**
 * Trains with a checkpoint after each epoch, resumes from one, and tests the best epoch on dev.
 * A run that resumes after its pretraining repeats that, and gets the same weights from it.
 */
export async function trainPairModel(
  model: PairModel,
  splits: Splits,
  settings: TrainingSettings,
  options: TrainingOptions = {},
): Promise<Trained> {
  const { pretraining } = model;
  if (!pretraining) return trainEpochs(model, splits, settings, options);
  const { onProgress } = options;
  const pretrainingWork = pretraining.settings.epochs * pretrainEpochCost;
  const pretrainingShare = pretrainingWork / (pretrainingWork + settings.epochs);
  const first = await trainEpochs(
    pretraining.model,
    { ...splits, test: [] },
    pretraining.settings,
    {
      ...options,
      onEpoch: undefined,
      onProgress: (share) => onProgress?.(share * pretrainingShare),
    },
  );
  const start = pretraining.startFrom(first.weights);
  const trained = await trainEpochs({ ...model, start }, splits, settings, {
    ...options,
    onProgress: (share) => onProgress?.(pretrainingShare + share * (1 - pretrainingShare)),
  });
  return { ...trained, pretraining: first.curve };
}
