// The subspaces that erasure removes: a probe's, and random ones to set it against.
//
// Each is projected out in whitened coordinates. That takes away what the probe reads, and with it
// all that is correlated with it, and so leaves no linear copy elsewhere in the state.
import { normalValues, seededRandom } from '@mathlens/core/random';
import { EigenvalueDecomposition, Matrix, QrDecomposition } from 'ml-matrix';
import type { Probe } from '../predict.ts';

/** Erasing it takes `(state − mean) × read × writeᵀ` from a state. Both are [width, rank]. */
export interface Subspace {
  read: Float32Array;
  write: Float32Array;
  /** The squared change of the test states, as a share of their squared distance from the mean. */
  variance: number;
  /** The share of the probe's subspace that lies in it. */
  overlap: number;
}

export interface Subspaces {
  probe: Subspace;
  /** Of the same rank, and uniform in whitened coordinates. */
  random: Subspace[];
  /**
   * Of the same rank, and tilted towards the principal components until they remove as much. They
   * leave all that the probe reads, unless the rest of the states holds too little variance for that.
   */
  matched: Subspace[];
}

/** The states' second moments about the train mean, [width, width], and the train set's size. */
export interface Moments {
  train: Float32Array;
  test: Float32Array;
  trainStates: number;
}

/** At this power of their variances, the outermost components outweigh all others. */
const steepestTilt = 16;
const tolerance = 1e-4;

const matrixOf = (values: Float32Array, rows: number): Matrix =>
  Matrix.from1DArray(rows, values.length / rows, values);
const orthonormal = (columns: Matrix): Matrix => new QrDecomposition(columns).orthogonalMatrix;
const gram = (a: Matrix, b: Matrix): Matrix => a.transpose().mmul(b);

/**
 * The principal axes as columns, the widest first. A sample makes the faint ones seem fainter than
 * they are, so each variance is raised, the more the fewer states there are.
 */
function principalAxes(moment: Matrix, states: number): { axes: Matrix; variances: number[] } {
  const found = new EigenvalueDecomposition(moment, { assumeSymmetric: true });
  const diagonal = moment.diag().sort((a, b) => a - b);
  const typical = Math.max(diagonal[moment.rows >> 1]!, diagonal.at(-1)! / 1e6) || 1;
  const damping = (typical * moment.rows) / states;
  return {
    axes: found.eigenvectorMatrix.flipRows(),
    variances: found.realEigenvalues.toReversed().map((value) => Math.max(value, 0) + damping),
  };
}

/** Where a function that rises meets a target, or the end of the range at which it comes nearest. */
function bisected(rising: (x: number) => number, target: number, bound: number): number {
  let [low, high] = [-bound, bound];
  while (high - low > 1e-7) {
    const middle = (low + high) / 2;
    const gap = rising(middle) - target;
    if (Math.abs(gap) <= tolerance * target) return middle;
    if (gap < 0) low = middle;
    else high = middle;
  }
  return low;
}

export function erasureSubspaces(
  { width, rank, weights }: Probe,
  moments: Moments,
  { draws, seed }: { draws: number; seed: number },
): Subspaces {
  const { axes, variances } = principalAxes(matrixOf(moments.train, width), moments.trainStates);
  const test = gram(axes, matrixOf(moments.test, width).mmul(axes));
  const total = test.trace() || 1;
  // A subspace is an orthonormal basis in whitened coordinates, [width, rank], a row for each axis.
  const scaled = (basis: Matrix, power: number): Matrix =>
    basis.clone().mulColumnVector(variances.map((variance) => variance ** power));

  function varianceOf(basis: Matrix): number {
    const [read, write] = [scaled(basis, -0.5), scaled(basis, 0.5)];
    return gram(read, test.mmul(read)).mul(gram(write, write)).sum() / total;
  }

  const own = orthonormal(scaled(gram(axes, matrixOf(weights, width)), 0.5));
  const inStates = (basis: Matrix, power: number): Float32Array =>
    Float32Array.from(axes.mmul(scaled(basis, power)).to1DArray());
  const subspaceOf = (basis: Matrix): Subspace => ({
    read: inStates(basis, -0.5),
    write: inStates(basis, 0.5),
    variance: varianceOf(basis),
    overlap: Math.min(1, gram(own, basis).norm() ** 2 / rank),
  });
  const drawn = (control: string): Matrix[] =>
    Array.from({ length: draws }, (_, draw) =>
      matrixOf(normalValues(width * rank, 1, seededRandom('erasure', control, seed, draw)), width),
    );

  const probe = subspaceOf(own);
  function matchedWithin(confined: (basis: Matrix) => Matrix): Subspace[] {
    return drawn('matched').map((noise) => {
      const tilted = (tilt: number): Matrix => confined(orthonormal(scaled(noise, tilt)));
      const tilt = bisected((at) => varianceOf(tilted(at)), probe.variance, steepestTilt);
      return subspaceOf(tilted(tilt));
    });
  }
  const apartFromProbe = (basis: Matrix): Matrix =>
    orthonormal(Matrix.sub(basis, own.mmul(gram(own, basis))));
  const apart = 2 * rank <= width ? matchedWithin(apartFromProbe) : undefined;
  const fits = ({ variance }: Subspace): boolean =>
    Math.abs(variance - probe.variance) <= tolerance * probe.variance;
  return {
    probe,
    random: drawn('random').map((noise) => subspaceOf(orthonormal(noise))),
    matched: apart?.every(fits) ? apart : matchedWithin((basis) => basis),
  };
}
