import { adamScalars, InputError, type EngineOptions } from '@mathlens/compute';
import { inBatches } from '@mathlens/compute/packing';
import { seededRandom, shuffled, uniformValues } from '@mathlens/compute/random';
import { treeDistances } from '@mathlens/latex';
import type { Example } from './batches.ts';
import type { ProbeShape } from './distance-probe.ts';
import { probeEngine, type ProbeEngine, type ProbeState } from './engine.ts';
import { distanceLoss, score, type Scores } from './metrics.ts';
import { judge } from './schedule.ts';
import { referenceSettings, type ProbeSettings } from './settings.ts';

export type Splits<T = Example> = Record<'train' | 'dev' | 'test', readonly T[]>;

export interface Probe {
  width: number;
  rank: number;
  /** The projection, [width, rank]. */
  weights: Float32Array;
}

/** What one seed achieved. */
export interface ProbeRun {
  seed: number;
  /** The dev loss after each epoch. */
  devLosses: number[];
  /** The epoch whose weights were kept, counted from 1. */
  bestEpoch: number;
  dev: Scores & { loss: number };
  test: Scores & { loss: number };
}

export interface TrainOptions extends EngineOptions {
  seeds?: readonly number[];
  settings?: Partial<ProbeSettings>;
  /** Told the share of the work done, as if every seed took all its epochs. */
  onProgress?: (share: number) => void;
}

type Labelled = Example & { gold: Uint16Array };

function shapeOf(splits: Splits, rank: number): ProbeShape {
  for (const [name, examples] of Object.entries(splits)) {
    if (examples.length === 0) throw new InputError(`A probe needs at least one ${name} formula.`);
  }
  const first = splits.train[0]!;
  const width = first.vectors.length / first.heads.length;
  const half = first.vectors instanceof Uint16Array;
  const fits = ({ heads, vectors }: Example): boolean =>
    vectors.length === heads.length * width && vectors instanceof Uint16Array === half;
  if (
    !Number.isInteger(width) ||
    !Object.values(splits).every((examples) => examples.every(fits))
  ) {
    throw new InputError('Every token needs one vector, and all of the same width and precision.');
  }
  return { width, rank, precision: half ? 'float16' : 'float32' };
}

interface Job {
  engine: ProbeEngine;
  splits: Splits<Labelled>;
  settings: ProbeSettings;
  width: number;
}

async function fit(
  { engine, splits, settings, width }: Job,
  seed: number,
  onEpoch: (epoch: number) => void,
): Promise<{ weights: Float32Array; devLosses: number[] }> {
  const size = width * settings.rank;
  const random = seededRandom('probe', seed);
  let state: ProbeState = {
    weights: uniformValues(size, 0.05, random),
    momentum: new Float32Array(size),
    energy: new Float32Array(size),
  };
  let { weights } = state;
  const devLosses: number[] = [];
  for (let epoch = 0, step = 0; epoch < settings.maxEpochs && !judge(devLosses).stop; epoch++) {
    onEpoch(epoch);
    const rate = settings.learningRate * judge(devLosses).rateFactor;
    for (const batch of inBatches(shuffled(splits.train, random), settings.batchSize)) {
      state = await engine.step(state, batch, adamScalars(rate, ++step));
    }
    const predicted = await engine.predict(state.weights, splits.dev);
    const loss = distanceLoss(
      predicted,
      splits.dev.map(({ gold }) => gold),
    );
    if (!Number.isFinite(loss)) {
      throw new InputError(
        "The probe's loss is not a number. Check the vectors, or lower the learning rate.",
      );
    }
    devLosses.push(loss);
    if (judge(devLosses).best === epoch) weights = state.weights;
  }
  return { weights, devLosses };
}

async function evaluate(
  engine: ProbeEngine,
  weights: Float32Array,
  examples: readonly Labelled[],
): Promise<ProbeRun['dev']> {
  const predicted = await engine.predict(weights, examples);
  const scores = score(
    examples.map(({ heads }, index) => ({ heads, distances: predicted[index]! })),
  );
  return {
    ...scores,
    loss: distanceLoss(
      predicted,
      examples.map(({ gold }) => gold),
    ),
  };
}

/** Trains a distance probe for each seed on one layer's vectors, and scores it on dev and test. */
export async function trainProbes(
  examples: Splits,
  { seeds = [1], threads, onProgress, ...options }: TrainOptions = {},
): Promise<{ probe: Probe; run: ProbeRun }[]> {
  const settings = { ...referenceSettings, ...options.settings };
  const shape = shapeOf(examples, settings.rank);
  const labelled = (split: readonly Example[]): Labelled[] =>
    split.map((example) => ({ ...example, gold: treeDistances(example.heads) }));
  const splits = {
    train: labelled(examples.train),
    dev: labelled(examples.dev),
    test: labelled(examples.test),
  };
  const { width, rank } = shape;
  const engine = probeEngine(shape, { threads });
  const trained: { probe: Probe; run: ProbeRun }[] = [];
  try {
    for (const seed of seeds) {
      const { weights, devLosses } = await fit({ engine, splits, settings, width }, seed, (epoch) =>
        onProgress?.((trained.length + epoch / settings.maxEpochs) / seeds.length),
      );
      const dev = await evaluate(engine, weights, splits.dev);
      const test = await evaluate(engine, weights, splits.test);
      const run = { seed, devLosses, bestEpoch: judge(devLosses).best + 1, dev, test };
      trained.push({ probe: { width, rank, weights }, run });
    }
  } finally {
    await engine.release();
  }
  onProgress?.(1);
  return trained;
}
