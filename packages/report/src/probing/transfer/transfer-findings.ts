// What each further test set shows of one model.
import { percent } from '../../html/table.ts';
import { bestLayerOf, type ModelResult, type ProbingResults } from '../../results/results.ts';
import type { Finding } from '../../results/studies.ts';
import { counted } from '../../wording.ts';
import { modelLabel } from '../probing-tables.ts';
import { gap, sideOf, verbs } from '../verdicts.ts';

export function transferFindings(
  result: ModelResult,
  { testSets = [] }: ProbingResults,
): Finding[] {
  const { name, step } = result.model;
  const own = bestLayerOf(result)!.test.uuas.mean!;
  return testSets.flatMap((set): Finding[] => {
    const found = set.models.find((model) => model.name === name && model.step === step);
    if (!found?.margin.uuas) return [];
    const { layer, formulas, scores, chain, margin } = found;
    const side = sideOf(found.margin.uuas, formulas);
    const ofDspr = margin.dspr ? sideOf(margin.dspr, formulas) : 'unknown';
    const inDspr = ofDspr !== 'unknown' && ofDspr !== side;
    const claim =
      side === 'unknown'
        ? 'there are too few formulas for a verdict'
        : `the probe of ${modelLabel(result.model)} ${verbs[side]} the chain baseline in UUAS${inDspr ? `, and ${verbs[ofDspr]} it in DSpr` : ''}`;
    return [
      [
        `On the test set “${set.name}”, ${claim}.`,
        `At layer ${layer} it finds ${percent(scores.uuas!.value)} of the edges of ${counted(formulas, 'formula')}, against ${percent(own)} on the sample’s own test set. The chain finds ${percent(chain.uuas!.value)}, so the margin is ${gap(found.margin.uuas, formulas)}.`,
      ],
    ];
  });
}
