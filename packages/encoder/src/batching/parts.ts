// Divides formulas into parts, which are computed and stored one at a time.
import type { Arithmetic } from '@mathlens/compute/engines';
import { inBatches } from '@mathlens/compute/packing';
import type { EncoderConfig } from '../architectures/config.ts';
import { cheapestPlan, packByPlan } from './batch-plan.ts';
import { layoutFor, packBatches, type Batch } from './batches.ts';
import type { GraphVariant } from '../graphs.ts';
import { packPrefixes, partsByPrefix, prefixLayoutFor } from './prefixes.ts';
import type { Pieces } from '../tokenizer/alignment.ts';

export interface Division {
  shape: Omit<GraphVariant, 'precision'>;
  /** The indices of each part's formulas. */
  parts: number[][];
  batchesOf(part: readonly Pieces[]): Batch[];
}

/** Few enough for a part's vectors to fit in memory. */
const formulasPerPart = 1000;

/** An encoder's parts are runs of consecutive formulas. A decoder's are of formulas that begin alike. */
export function divide(
  formulas: readonly Pieces[],
  { causal, firstPosition, width }: EncoderConfig,
  arithmetic?: Arithmetic,
): Division {
  const sharedPieces = formulas.some((pieces) => 'runs' in pieces);
  if (causal) {
    const parts = partsByPrefix(formulas, formulasPerPart);
    const shape = { ...prefixLayoutFor(parts.flat().map((at) => formulas[at]!)), sharedPieces };
    return { shape, parts, batchesOf: (part) => packPrefixes(part, shape, firstPosition) };
  }
  const plan =
    arithmetic === 'int8'
      ? cheapestPlan(formulas, formulasPerPart, width)
      : { layout: layoutFor(formulas) };
  return {
    shape: { ...plan, sharedPieces },
    parts: inBatches([...formulas.keys()], formulasPerPart),
    batchesOf: (part) =>
      packByPlan(part, plan, (some, layout) =>
        packBatches(some, layout, firstPosition, sharedPieces),
      ),
  };
}
