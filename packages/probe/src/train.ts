import { InputError, type EngineOptions } from '@mathlens/compute';
import type { Example, Labelled } from './solvers/batches.ts';
import { probeEngine } from './solvers/engine.ts';
import { fastSolver } from './solvers/fast-solver.ts';
import { finishedProbe } from './solvers/finished.ts';
import { openCheckpoints } from './solvers/checkpoints.ts';
import { scoreDepths, type DepthScores, type Scores } from './scores/metrics.ts';
import { outcomeOf, scoreOutcomes, type Outcome } from './scores/tally.ts';
import { objectiveOf, type ObjectiveName } from './objectives/objectives.ts';
import { diagonalOf, vectorShape, type Probe } from './predict.ts';
import { referenceSolver } from './solvers/reference-solver.ts';
import { probeSettings, type ProbeSettings } from './settings.ts';
import type { Problem, Solution, Solver } from './solvers/solver.ts';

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
  /** Keeps the finished probes in the store, and trains none that is already there. */
  keep?: boolean;
  /** Called with the share of the work done. */
  onProgress?: (share: number) => void;
}

/** How a kind of probe is scored: on each formula, and from that on a whole split. */
interface Scoring<O, S> {
  outcome(heads: readonly number[], predicted: Float32Array): O;
  scores(outcomes: O[]): S;
}

interface Trained<O, S> {
  probe: Probe;
  run: ProbeRun<S>;
  /** One for each test formula. */
  outcomes: O[];
}

async function train<O, S>(
  examples: Splits,
  name: ObjectiveName,
  scoring: Scoring<O, S>,
  { seeds = [1], onProgress, fullRank, keep, saveEveryMs = 20_000, ...options }: TrainOptions,
): Promise<Trained<O, S>[]> {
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

  async function evaluate(
    weights: Float32Array,
    split: Labelled[],
  ): Promise<{ scores: ProbeRun<S>['dev']; outcomes: O[] }> {
    const predicted = await engine.predict(weights, split);
    const outcomes = split.map(({ heads }, at) => scoring.outcome(heads, predicted[at]!));
    return { scores: { ...scoring.scores(outcomes), loss: loss(predicted, split) }, outcomes };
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

  const trained: Trained<O, S>[] = [];
  let solver: Solver | undefined;
  async function solve(seed: number): Promise<Solution> {
    solver ??= settings.solver === 'fast' ? await fastSolver(problem) : referenceSolver(problem);
    return solver.solve(seed, (share) => onProgress?.((trained.length + share) / seeds.length));
  }
  try {
    for (const seed of seeds) {
      const { weights, ...history } = keep
        ? await finishedProbe(checkpoints.key(), seed, () => solve(seed))
        : await solve(seed);
      const [onDev, onTest] = [await evaluate(weights, dev), await evaluate(weights, test)];
      trained.push({
        probe: { width: shape.width, rank: shape.rank, weights },
        run: { seed, ...history, dev: onDev.scores, test: onTest.scores },
        outcomes: onTest.outcomes,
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
): Promise<Trained<Outcome, Scores>[]> {
  return train(
    examples,
    loss,
    { outcome: (heads, distances) => outcomeOf(heads, [distances]), scores: scoreOutcomes },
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
    {
      outcome: (heads, predicted) => ({ heads, depths: diagonalOf(predicted) }),
      scores: scoreDepths,
    },
    options,
  );
}
