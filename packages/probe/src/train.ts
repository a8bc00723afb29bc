import { InputError, type EngineOptions } from '@mathlens/compute';
import { treeDistances } from '@mathlens/latex';
import type { Example, Labelled } from './batches.ts';
import type { ProbeShape } from './distance-probe.ts';
import { probeEngine, type ProbeEngine } from './engine.ts';
import { fastSolver } from './fast-solver.ts';
import { distanceLoss, score, type Scores } from './metrics.ts';
import { referenceSolver } from './reference-solver.ts';
import { probeSettings, type ProbeSettings } from './settings.ts';
import type { Solver } from './solver.ts';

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
  /** Told the share of the work done. */
  onProgress?: (share: number) => void;
}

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
  { seeds = [1], onProgress, ...options }: TrainOptions = {},
): Promise<{ probe: Probe; run: ProbeRun }[]> {
  const settings = probeSettings(options.settings);
  const shape = shapeOf(examples, settings.rank);
  const labelled = (split: readonly Example[]): Labelled[] =>
    split.map((example) => ({ ...example, gold: treeDistances(example.heads) }));
  const splits = {
    train: labelled(examples.train),
    dev: labelled(examples.dev),
    test: labelled(examples.test),
  };
  const { width, rank } = shape;
  const engine = probeEngine(shape, options);
  async function devLoss(weights: Float32Array): Promise<number> {
    const loss = distanceLoss(
      await engine.predict(weights, splits.dev),
      splits.dev.map(({ gold }) => gold),
    );
    if (Number.isFinite(loss)) return loss;
    throw new InputError(
      "The probe's loss is not a number. Check the vectors, or lower the learning rate.",
    );
  }
  const problem = { train: splits.train, shape, settings, engine, options, devLoss };
  const trained: { probe: Probe; run: ProbeRun }[] = [];
  let solver: Solver | undefined;
  try {
    solver = settings.solver === 'fast' ? await fastSolver(problem) : referenceSolver(problem);
    for (const seed of seeds) {
      const { weights, ...course } = await solver.solve(seed, (share) =>
        onProgress?.((trained.length + share) / seeds.length),
      );
      const dev = await evaluate(engine, weights, splits.dev);
      const test = await evaluate(engine, weights, splits.test);
      trained.push({ probe: { width, rank, weights }, run: { seed, ...course, dev, test } });
    }
  } finally {
    await solver?.release?.();
    await engine.release();
  }
  onProgress?.(1);
  return trained;
}
