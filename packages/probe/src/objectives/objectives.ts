// What a probe may be trained for: tree distances, depths, or the parser's loss.
import { treeDistances } from '@mathlens/latex';
import * as tf from '@tensorflow/tfjs';
import type { Labelled } from '../solvers/batches.ts';
import { distanceLoss, mean } from '../scores/metrics.ts';
import { edgesOf, minimumSpanningTree, treeDepths, type Edge } from '../scores/trees.ts';

export type ObjectiveName = 'distance' | 'depth' | 'parser';

/** What a probe is trained for. Predictions and targets are n × n matrices for n tokens. */
export interface Objective {
  /** Squared distances between tokens, or their squared norms on the diagonal. */
  reads: 'distances' | 'norms';
  gold(heads: readonly number[]): Uint16Array;
  /** The targets of one step, where they depend on what the probe now predicts. */
  targets?(predicted: Float32Array, heads: readonly number[]): Int8Array;
  errors(predicted: tf.Tensor, targets: tf.Tensor): tf.Tensor;
  /** A formula's summed errors are divided by this power of n. */
  power: 1 | 2;
  /** What decides the best epoch. */
  loss(predicted: readonly Float32Array[], examples: readonly Labelled[]): number;
}

const absoluteErrors: Objective['errors'] = (predicted, gold) => tf.abs(tf.sub(predicted, gold));

const distance: Objective = {
  reads: 'distances',
  gold: treeDistances,
  errors: absoluteErrors,
  power: 2,
  loss: (predicted, examples) =>
    distanceLoss(
      predicted,
      examples.map(({ gold }) => gold),
    ),
};

const depth: Objective = {
  reads: 'norms',
  gold(heads) {
    const diagonal = new Uint16Array(heads.length ** 2);
    treeDepths(heads).forEach((value, token) => (diagonal[token * (heads.length + 1)] = value));
    return diagonal;
  },
  errors: absoluteErrors,
  power: 1,
  loss: (predicted, examples) =>
    mean(
      examples.map(({ heads, gold }, at) => heads.length * distanceLoss([predicted[at]!], [gold])),
    ),
};

/** Keeps the square root's slope finite where two tokens coincide. */
const epsilon = 1e-6;

/** The structured perceptron of Hall Maudslay et al. (2020): no tree may be shorter than the gold one. */
const parser: Objective = {
  reads: 'distances',
  gold: treeDistances,
  targets(predicted, heads) {
    const size = heads.length;
    const signs = new Int8Array(size * size);
    for (const [i, j] of edgesOf(heads)) signs[i * size + j]!++;
    for (const [i, j] of minimumSpanningTree(predicted, size)) signs[i * size + j]!--;
    return signs;
  },
  errors: (predicted, signs) => tf.mul(tf.sqrt(tf.add(tf.abs(predicted), epsilon)), signs),
  power: 1,
  // The perceptron's own loss falls as the probe shrinks, so epochs are compared on a ratio.
  loss(predicted, examples) {
    let [gold, least] = [0, 0];
    examples.forEach(({ heads: { length }, heads }, at) => {
      const lengthOf = (edges: Edge[]): number =>
        edges.reduce(
          (sum, [i, j]) => sum + Math.sqrt(Math.abs(predicted[at]![i * length + j]!)),
          0,
        );
      gold += lengthOf(edgesOf(heads));
      least += lengthOf(minimumSpanningTree(predicted[at]!, length));
    });
    return gold === least ? 0 : 1 - least / gold;
  },
};

export const objectiveOf = ({ objective = 'distance' }: { objective?: ObjectiveName }): Objective =>
  ({ distance, depth, parser })[objective];
