import { compileOnDemand, sameAs, type Definition } from '@mathlens/compute';
import { adamScalars, adamStep } from '@mathlens/compute/adam';
import { inBatches } from '@mathlens/compute/packing';
import { seededRandom, shuffled, uniformValues, type Random } from '@mathlens/core/random';
import * as tf from '@tensorflow/tfjs';
import type { Grid } from './batches.ts';
import { predictions, type ProbeShape, type StateName } from '../objectives/distance-probe.ts';
import { freshState, type ProbeState } from './engine.ts';
import { objectiveOf } from '../objectives/objectives.ts';
import { inRows, labelFiller, rowInputs, type Row, type RowInput } from './rows.ts';
import type { Problem, Solution, Solver } from './solver.ts';
import {
  paysToWhitenOnce,
  whitenedInEachStep,
  whitenedOnce,
  type WhitenedRows,
} from './whitened-rows.ts';
import { whitening } from './whitening.ts';

/** Nearly all that a probe learns fits in this rank, at a fraction of the work. */
const narrowRank = 128;
const [leastSteps, leastEpochs, leastBatches] = [900, 3, 16];
/** Shares of all the steps. */
const [warmUp, narrowShare] = [0.05, 0.9];

/** The weights are in whitened coordinates: the probe's projection is `whitener × weights`. */
function whitenedStep(
  grid: Grid,
  shape: ProbeShape,
  source: WhitenedRows,
): Definition<string, StateName> {
  const state = { shape: [shape.width, shape.rank] };
  const { gold, segments, shares } = rowInputs(grid, shape);
  return {
    inputs: {
      ...source.inputs,
      gold,
      segments,
      shares,
      weights: state,
      momentum: state,
      secondMoment: state,
      scalars: { shape: [2] },
    },
    constants: source.constants,
    compute(inputs: Record<RowInput | StateName | 'scalars', tf.Tensor>) {
      const { gold, segments, shares, scalars, weights, momentum, secondMoment } = inputs;
      const { errors, power } = objectiveOf(shape);
      const tokenShares = power === 2 ? tf.square(shares) : shares;
      const pairShares = tf.mul(sameAs(segments, segments), tf.expandDims(tokenShares, 2));
      const vectors = source.vectors(inputs);
      const loss = (trained: tf.Tensor): tf.Tensor => {
        const predicted = predictions(vectors, source.projection(inputs, trained), shape);
        return tf.sum(tf.mul(errors(predicted, gold), pairShares));
      };
      return adamStep({ weights, momentum, secondMoment }, tf.grad(loss)(weights), scalars);
    },
  };
}

/** The size of a weight at which whitened tokens lie about as far apart as those of a tree. */
const weightSize = (width: number, rank: number): number => Math.sqrt(2 / (width * rank));

/** Adds small random columns. Columns of zeros would get no gradient. */
function widened(
  weights: Float32Array,
  width: number,
  rank: number,
  size: number,
  random: Random,
): Float32Array {
  const wide = uniformValues(width * rank, size, random);
  const had = weights.length / width;
  for (let row = 0; row < width; row++)
    wide.set(weights.subarray(row * had, (row + 1) * had), row * rank);
  return wide;
}

/**
 * Adam on whitened vectors, with a rate that warms up and then falls to zero. The last steps train
 * the full rank, and those before them a narrow probe. Seeds share the whitening and nothing else.
 */
export async function fastSolver({
  train,
  shape,
  settings,
  options,
  devLoss,
  relabel,
  fullRank,
  checkpoints,
}: Problem): Promise<Solver> {
  const { width } = shape;
  const { rows, length } = inRows(train);
  const whitener = await whitening(rows, length, shape, options);
  const batches = Math.max(leastBatches, train.length / settings.batchSize);
  const grid = { rows: Math.ceil(rows.length / batches), length };
  const stepsPerEpoch = Math.ceil(rows.length / grid.rows);
  const epochs = Math.min(
    settings.maxEpochs,
    Math.max(leastEpochs, Math.ceil(leastSteps / stepsPerEpoch)),
  );
  const total = epochs * stepsPerEpoch;
  const wideFrom = Math.floor(narrowShare * total);
  const firstRank = fullRank ? shape.rank : Math.min(shape.rank, narrowRank);
  const source = paysToWhitenOnce(rows.length * length, width, firstRank * total)
    ? await whitenedOnce({ rows, grid, shape, whitener }, options)
    : whitenedInEachStep({ rows, grid, shape, whitener });
  const labelsOf = labelFiller(grid);
  const steps = compileOnDemand(
    (rank: number) => whitenedStep(grid, { ...shape, rank }, source),
    options,
  );
  const projections = compileOnDemand(
    (rank: number) => ({
      inputs: { whitener: { shape: [width, width] }, weights: { shape: [width, rank] } },
      compute: ({ whitener, weights }) => ({ projection: tf.matMul(whitener, weights) }),
    }),
    options,
  );

  async function projectionOf(weights: Float32Array): Promise<Float32Array> {
    const { projection } = await projections.run(weights.length / width, { whitener, weights });
    return projection as Float32Array;
  }

  async function withTargets(batch: Row[], weights: Float32Array): Promise<Row[]> {
    if (!relabel) return batch;
    const examples = batch.flat().map(({ example }) => example);
    const labelled = await relabel(await projectionOf(weights), examples);
    return batch.map((row) => row.map(({ start }) => ({ start, example: labelled.shift()! })));
  }

  async function solve(seed: number, onProgress: (share: number) => void): Promise<Solution> {
    const random = seededRandom('fast probe', seed);
    let rank = firstRank;
    let state: ProbeState = freshState(
      uniformValues(width * rank, weightSize(width, rank) / 2, random),
    );
    let [step, adamSteps] = [0, 0];
    const saved = await checkpoints.read(seed);
    const devLosses = [...(saved?.devLosses ?? [])];
    let best = saved?.best ?? state.weights;
    for (let epoch = 0; epoch < epochs; epoch++) {
      // A resumed run replays its finished epochs without training, to draw the same random numbers.
      const replay = epoch < devLosses.length;
      if (saved && epoch === saved.devLosses.length) state = saved;
      if (!replay) onProgress(epoch / epochs);
      for (const batch of inBatches(shuffled(rows, random), grid.rows)) {
        if (step === wideFrom && rank < shape.rank) {
          rank = shape.rank;
          state = freshState(
            widened(state.weights, width, rank, weightSize(width, rank) * 0.1, random),
          );
          adamSteps = 0;
        }
        const done = (step++ + 0.5) / total;
        adamSteps++;
        if (replay) continue;
        const rate =
          settings.learningRate *
          weightSize(width, rank) *
          Math.min(done / warmUp, (1 - done) / (1 - warmUp));
        state = (await steps.run(rank, {
          ...source.feed(batch),
          ...labelsOf(await withTargets(batch, state.weights)),
          ...state,
          scalars: adamScalars(rate, adamSteps),
        })) as ProbeState;
      }
      if (replay) continue;
      const projection = await projectionOf(state.weights);
      const loss = await devLoss(projection);
      if (devLosses.every((earlier) => loss < earlier)) best = projection;
      devLosses.push(loss);
      await checkpoints.record(seed, { ...state, best, devLosses: [...devLosses] });
    }
    const bestEpoch = devLosses.indexOf(Math.min(...devLosses)) + 1;
    return { weights: widened(best, width, shape.rank, 0, random), devLosses, bestEpoch };
  }

  return {
    solve,
    async release() {
      await steps.release();
      await projections.release();
    },
  };
}
