// The weights from which a Siamese model is trained.
import type { Parameters } from '@mathlens/compute/training';
import { normalValues, seededRandom, uniformValues } from '@mathlens/core/random';
import { util } from '@tensorflow/tfjs';
import { lstmGates, parameterShapes, type Architecture, type Gate } from './star.ts';

const gateOf = (column: number, hidden: number): Gate =>
  lstmGates[Math.floor(column / hidden) % lstmGates.length]!;

const lstmBias = (hidden: number, biases: Partial<Record<Gate, number>>): Float32Array =>
  Float32Array.from({ length: 8 * hidden }, (_, column) => biases[gateOf(column, hidden)] ?? 0);

export function startingWeights(architecture: Architecture, seed: number): Parameters {
  function start(name: string, shape: number[]): Float32Array {
    const [size, random] = [util.sizeFromShape(shape), seededRandom('star', seed, name)];
    if (name.endsWith('embedding')) return normalValues(size, 0.1, random);
    if (shape.length > 1) return uniformValues(size, Math.sqrt(1 / shape.at(-2)!), random);
    // Open forget gates let the first tokens reach the final state from the start.
    if (name === 'lstm.bias') return lstmBias(architecture.hidden, { forget: 2 });
    return new Float32Array(size).fill(name.endsWith('gain') ? 1 : 0);
  }
  const shapes = Object.entries(parameterShapes(architecture));
  return Object.fromEntries(shapes.map(([name, shape]) => [name, start(name, shape)]));
}

/** Under this bias, a forget gate keeps 96% of a cell over 128 tokens. */
const openForgetBias = 8;

/** A bag of tokens has no use for the forget gates, so weight decay alone moves their biases. */
export function withOpenForgetGates(weights: Parameters, hidden: number): Parameters {
  const bias = weights['lstm.bias']!.map((value, column) =>
    gateOf(column, hidden) === 'forget' ? openForgetBias : value,
  );
  return { ...weights, 'lstm.bias': bias };
}

/**
 * Weights under which the network is a bag of tokens. Attention and the feed-forward layers add
 * nothing to their residuals, and the LSTM has no recurrence and forgets next to nothing.
 */
export function bagStartingWeights(architecture: Architecture, seed: number): Parameters {
  const { streams, hidden } = architecture;
  const weights = startingWeights(architecture, seed);
  for (const [name, values] of Object.entries(weights))
    if (/\.(mix|outer)\.weight$|\.recurrent$/.test(name)) values.fill(0);
  for (const { inputMatrix } of streams) {
    weights[inputMatrix] = weights[inputMatrix]!.map((value, at) =>
      ['forget', 'output'].includes(gateOf(at, hidden)) ? 0 : value,
    );
  }
  // Input gates that are mostly shut keep the sum of a statement's tokens within the range of tanh.
  return { ...weights, 'lstm.bias': lstmBias(hidden, { input: -2, forget: openForgetBias }) };
}
