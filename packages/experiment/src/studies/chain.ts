// The chain baseline links each token to the next, and needs no model.
import type { TokenTree } from '@mathlens/corpus';
import type { Tally } from '@mathlens/probe';
import type { ControlStudy } from './study.ts';

export const kind = 'control';
export const order = 10;

/** Only the formulas that the model could read count. */
export async function baseline(test: readonly TokenTree[], own: Tally): Promise<Tally> {
  const { alsoIn, chainTally } = await import('@mathlens/probe/scores');
  return alsoIn(chainTally(test), own);
}

export const words: ControlStudy['words'] = () => ({
  label: 'chain baseline',
  rival: 'the chain baseline',
});
