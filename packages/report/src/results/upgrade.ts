// Results of the first release hold their studies' numbers, but no words or rows. This adds them.
// It describes that release, so it does not change when a study is added or reworded.
import type { Scores } from '@mathlens/probe/scores';
import { count } from '../html/table.ts';
import type { ModelResult, ProbingResults, Results } from './results.ts';
import type { ProbeRow, StudyView, StudyWords } from './studies.ts';

function wordsOf({ sample, comparisons, models }: ProbingResults): StudyWords[] {
  const control = (
    name: string,
    label: string,
    rival?: string,
    explanation?: string,
  ): StudyWords => ({ name, kind: 'control', label, explanation, rival });
  const controls = [
    control('chain', 'chain baseline', 'the chain baseline'),
    control(
      'untrained',
      'same model, untrained',
      'the same model untrained',
      'Its architecture and tokenizer with random weights, at its own best layer.',
    ),
    control(
      'embedding',
      'embedding layer',
      'its embedding layer',
      'Layer 0, which knows each token and its position, but no context.',
    ),
    control(
      'renamed',
      'variables renamed',
      undefined,
      `The same probes on the test formulas with other letters, which changes ${count(sample.renamed ?? 0)} of ${count(sample.sizes.test)}. A small margin is good here.`,
    ),
    control(
      'controlTask',
      'control task',
      undefined,
      'A probe of the same layer on meaningless trees, which it can only memorise. This margin is the selectivity. Random weights have some too, so it shows nothing by itself.',
    ),
  ];
  const extraProbes = Object.entries({
    parser: 'The parser loss asks only that the gold tree be the shortest.',
    depth:
      'A depth probe reads each token’s depth: Root is the share of roots found, NSpr the rank correlation of the depths, and Directed the share of tokens that get their head from the distance and depth probes together.',
  })
    .filter(([name]) => models.some((model) => model.extraProbes?.[name]))
    .map(([name, explanation]): StudyWords => ({ name, kind: 'extraProbe', explanation }));
  const controlled = comparisons || models.some((model) => model.controls);
  return [...(controlled ? controls : []), ...extraProbes];
}

function viewsOf({ controls, extraProbes }: ModelResult): StudyView[] {
  const row = (probe: string, { uuas, dspr }: Scores): ProbeRow => ({
    probe,
    scores: { uuas, dspr },
  });
  const views: StudyView[] = [];
  const loss = controls?.against.find(({ name }) => name === 'renamed')?.margin.uuas?.value;
  if (loss !== undefined) {
    const change = `${loss < 0 ? 'gains' : 'loses'} ${(100 * Math.abs(loss)).toFixed(1)} points`;
    views.push({ name: 'renamed', remark: `With other letters for the variables it ${change}.` });
  }
  if (!extraProbes) return views;
  const { parser, depth, ranks } = extraProbes;
  if (parser) views.push({ name: 'parser', rows: [row('parser loss', parser.run.test)] });
  if (depth) {
    const { root, nspr } = depth.run.test;
    const scores = { root_accuracy: root, nspr, directed: depth.directed };
    views.push({ name: 'depth', rows: [{ probe: 'depth', scores }] });
  }
  const rows = ranks.map(({ rank, run }) => row(`rank ${rank}`, run.test));
  return [...views, { name: 'ranks', rows }];
}

/** Programs also build results themselves, so each function that shows results calls this. */
export function upgraded(results: Results): Results {
  const { probing } = results;
  if (!probing || probing.studies) return results;
  return {
    ...results,
    probing: {
      ...probing,
      studies: wordsOf(probing),
      extraProbeColumns: { root_accuracy: 'Root', nspr: 'NSpr', directed: 'Directed' },
      models: probing.models.map((model) => ({ ...model, studies: viewsOf(model) })),
    },
  };
}
