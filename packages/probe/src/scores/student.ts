// Student's t distribution, and sums of variances that were estimated from few observations.
// @ts-expect-error jStat has no type declarations.
import jStat from 'jstat';

/** An estimated variance, with its degrees of freedom. */
export interface Variance {
  variance: number;
  freedom: number;
}

/** Beyond this the distribution is normal to three digits, and jStat's series converge slowly. */
const mostFreedom = 5000;

/** How many standard errors an interval spans on each side, if it is to miss with this probability. */
export const criticalT = (miss: number, freedom: number): number =>
  jStat.studentt.inv(1 - miss / 2, Math.min(freedom, mostFreedom));

export const twoSidedP = (t: number, freedom: number): number =>
  t === Infinity ? 0 : Math.min(1, 2 * jStat.studentt.cdf(-t, Math.min(freedom, mostFreedom)));

/** The variance of a sum of independent terms, with Welch and Satterthwaite's degrees of freedom. */
export function sumOfVariances(terms: readonly Variance[]): Variance {
  const variance = terms.reduce((sum, term) => sum + term.variance, 0);
  const spread = terms.reduce((sum, term) => sum + term.variance ** 2 / term.freedom, 0);
  return { variance, freedom: spread > 0 ? variance ** 2 / spread : Infinity };
}
