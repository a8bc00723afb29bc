import { InputError, type EngineOptions } from '@mathlens/compute';
import type { Example, Labelled } from './solvers/batches.ts';
import { probeEngine } from './solvers/engine.ts';
import { fastSolver } from './solvers/fast-solver.ts';
import { openCheckpoints } from './solvers/checkpoints.ts';
import { score, scoreDepths, type DepthScores, type Scores } from './scores/metrics.ts';
import { objectiveOf, type ObjectiveName } from './objectives/objectives.ts';
import { diagonalOf, vectorShape, type Probe } from './predict.ts';
import { referenceSolver } from './solvers/reference-solver.ts';
import { probeSettings, type ProbeSettings } from './settings.ts';
import type { Problem, Solver } from './solvers/solver.ts';

export type Splits<T = Example> = Record<'train' | 'dev' | 'test', readonly T[]>;

/** What one seed achieved. */
export interface ProbeRun<S = Scores> {
  seed: number;
  /** The dev loss after each epoch. */
  devLosses: number[];
  /** The epoch whose weights were kept, counted from 1. */
  bestEpoch: number;
  dev: S & { loss: number };
  test: S & { loss: number };
}

export interface TrainOptions extends EngineOptions {
  seeds?: readonly number[];
  settings?: Partial<ProbeSettings>;
  /** Has the fast solver train the whole rank from its first step, as a comparison of ranks needs. */
  fullRank?: boolean;
  /** A longer run saves its state this often, after an epoch, and resumes from it. By default 20 s. */
  saveEveryMs?: number;
  /** Called with the share of the work done. */
  onProgress?: (share: number) => void;
}

async function train<S>(
  examples: Splits,
  name: ObjectiveName,
  scoresOf: (formulas: { heads: readonly number[]; predicted: Float32Array }[]) => S,
  { seeds = [1], onProgress, fullRank, saveEveryMs = 20_000, ...options }: TrainOptions,
): Promise<{ probe: Probe; run: ProbeRun<S> }[]> {
  for (const [split, { length }] of Object.entries(examples)) {
    if (length === 0) throw new InputError(`A probe needs at least one ${split} formula.`);
  }
  const settings = probeSettings(options.settings);
  const shape = {
    ...vectorShape(Object.values(examples).flat()),
    rank: settings.rank,
    objective: name,
  };
  const { gold, loss, targets } = objectiveOf(shape);
  const labelled = (split: readonly Example[]): Labelled[] =>
    split.map((example) => ({ ...example, gold: gold(example.heads) }));
  const [dev, test] = [labelled(examples.dev), labelled(examples.test)];
  const engine = probeEngine(shape, options);

  async function evaluate(weights: Float32Array, split: Labelled[]): Promise<ProbeRun<S>['dev']> {
    const predicted = await engine.predict(weights, split);
    const scores = scoresOf(split.map(({ heads }, at) => ({ heads, predicted: predicted[at]! })));
    return { ...scores, loss: loss(predicted, split) };
  }
  async function devLoss(weights: Float32Array): Promise<number> {
    const value = loss(await engine.predict(weights, dev), dev);
    if (Number.isFinite(value)) return value;
    throw new InputError(
      "The probe's loss is not a number. Check the vectors, or lower the learning rate.",
    );
  }
  const training = labelled(examples.train);
  const checkpoints = openCheckpoints({
    examples: [training, dev],
    shape,
    settings: [settings, Boolean(fullRank)],
    options,
    saveEveryMs,
  });
  const problem: Problem = {
    train: training,
    checkpoints,
    shape,
    settings,
    engine,
    options,
    devLoss,
    fullRank,
  };
  if (targets) {
    problem.relabel = async (weights, batch) =>
      (await engine.predict(weights, batch)).map((predicted, at) => ({
        ...batch[at]!,
        gold: targets(predicted, batch[at]!.heads),
      }));
  }

  const trained: { probe: Probe; run: ProbeRun<S> }[] = [];
  let solver: Solver | undefined;
  try {
    solver = settings.solver === 'fast' ? await fastSolver(problem) : referenceSolver(problem);
    for (const seed of seeds) {
      const { weights, ...history } = await solver.solve(seed, (share) =>
        onProgress?.((trained.length + share) / seeds.length),
      );
      trained.push({
        probe: { width: shape.width, rank: shape.rank, weights },
        run: {
          seed,
          ...history,
          dev: await evaluate(weights, dev),
          test: await evaluate(weights, test),
        },
      });
    }
  } finally {
    await solver?.release?.();
    await engine.release();
  }
  await checkpoints.discard();
  onProgress?.(1);
  return trained;
}

/**
 * Trains a distance probe for each seed on one layer's vectors, and scores it on dev and test.
 * With the loss `parser` it learns only to make the gold tree the shortest.
 */
export function trainProbes(
  examples: Splits,
  { loss = 'distance', ...options }: TrainOptions & { loss?: 'distance' | 'parser' } = {},
): Promise<{ probe: Probe; run: ProbeRun }[]> {
  return train(
    examples,
    loss,
    (formulas) => score(formulas.map(({ heads, predicted }) => ({ heads, distances: predicted }))),
    options,
  );
}

/** The same for probes under which a token's squared norm is its depth in the tree. */
export function trainDepthProbes(
  examples: Splits,
  options: TrainOptions = {},
): Promise<{ probe: Probe; run: ProbeRun<DepthScores> }[]> {
  return train(
    examples,
    'depth',
    (formulas) =>
      scoreDepths(
        formulas.map(({ heads, predicted }) => ({ heads, depths: diagonalOf(predicted) })),
      ),
    options,
  );
}
