import { InputError, type EngineOptions } from '@mathlens/compute';
import type { Example } from './solvers/batches.ts';
import type { ProbeShape } from './objectives/distance-probe.ts';
import { probeEngine } from './solvers/engine.ts';
import type { ObjectiveName } from './objectives/objectives.ts';

export interface Probe {
  width: number;
  rank: number;
  /** The projection, [width, rank]. */
  weights: Float32Array;
}

/** The width and precision that all the examples' vectors must share. */
export function vectorShape(examples: readonly Example[]): Omit<ProbeShape, 'rank'> {
  const first = examples[0]!;
  const width = first.vectors.length / first.heads.length;
  const half = first.vectors instanceof Uint16Array;
  const fits = ({ heads, vectors }: Example): boolean =>
    vectors.length === heads.length * width && vectors instanceof Uint16Array === half;
  if (!Number.isInteger(width) || !examples.every(fits))
    throw new InputError('Every token needs one vector, and all of the same width and precision.');
  return { width, precision: half ? 'float16' : 'float32' };
}

export function diagonalOf(matrix: Float32Array): number[] {
  const size = Math.sqrt(matrix.length);
  return Array.from({ length: size }, (_, token) => matrix[token * (size + 1)]!);
}

async function predict(
  { width, rank, weights }: Probe,
  examples: readonly Example[],
  objective: ObjectiveName,
  options: EngineOptions,
): Promise<Float32Array[]> {
  if (examples.length === 0) return [];
  const shape = vectorShape(examples);
  if (shape.width !== width)
    throw new InputError(
      `The probe reads vectors of width ${width}, and these have ${shape.width}.`,
    );
  const engine = probeEngine({ ...shape, rank, objective }, options);
  return engine.predict(weights, examples).finally(engine.release);
}

/** Each formula's n × n matrix of squared distances. */
export function predictDistances(
  probe: Probe,
  examples: readonly Example[],
  options: EngineOptions = {},
): Promise<Float32Array[]> {
  return predict(probe, examples, 'distance', options);
}

/** The depth of each formula's tokens, by a probe from `trainDepthProbes`. */
export async function predictDepths(
  probe: Probe,
  examples: readonly Example[],
  options: EngineOptions = {},
): Promise<number[][]> {
  return (await predict(probe, examples, 'depth', options)).map(diagonalOf);
}
