// What each further test set shows of one model.
import { percent } from '../html/table.ts';
import { bestLayerOf, type ModelResult, type ProbingResults } from '../results/results.ts';
import type { Finding } from '../results/studies.ts';
import { counted } from './captions.ts';
import { modelLabel } from './probing-tables.ts';
import { gap, sideOf } from './verdicts.ts';

export function transferFindings(
  result: ModelResult,
  { testSets = [] }: ProbingResults,
): Finding[] {
  const { name, step } = result.model;
  const own = bestLayerOf(result)!.test.uuas.mean!;
  return testSets.flatMap((set): Finding[] => {
    const found = set.models.find((model) => model.name === name && model.step === step);
    if (!found?.margin.uuas) return [];
    const { layer, formulas, scores, chain } = found;
    const probe = `the probe of ${modelLabel(result.model)}`;
    const claims = {
      above: `${probe} beats the chain baseline`,
      tied: `${probe} cannot be told apart from the chain baseline`,
      below: `${probe} scores clearly below the chain baseline`,
      unknown: 'there are too few formulas for a verdict',
    };
    return [
      [
        `On the test set “${set.name}”, ${claims[sideOf(found.margin.uuas, formulas)]}.`,
        `At layer ${layer} it finds ${percent(scores.uuas!.value)} of the edges of ${counted(formulas, 'formula')}, against ${percent(own)} on the sample’s own test set. The chain finds ${percent(chain.uuas!.value)}, so the margin is ${gap(found.margin.uuas, formulas)}.`,
      ],
    ];
  });
}
