// What `premises evaluate` prints: the ranker beside the baselines, and what follows for an author.
import type { Estimate, LibraryEvaluation, MethodEvaluation } from '@mathlens/premises';
import { count, figure, tableText } from '../html/table.ts';
import { interval } from '../wording.ts';

const labels: Record<string, string> = {
  bm25: 'BM25',
  preceding: 'the preceding statements',
};

const fewestForIntervals = 5;
/** Below this many questions, a percentile bootstrap is too narrow. */
const roughBelow = 30;

const bare = ({ value }: Estimate): string => figure(value);
const signed = (value: number): string => `${value < 0 ? '−' : '+'}${figure(Math.abs(value))}`;
const margin = ({ value, low, high }: Estimate): string =>
  `${signed(value)} (${signed(low)} to ${signed(high)})`;

function scoreTable(methods: MethodEvaluation[], premises: 'all' | 'neverCited'): string[] {
  const rows = methods.flatMap(({ method, [premises]: found }) => {
    if (!found) return [];
    const shown = found.conjectures < fewestForIntervals ? bare : interval;
    return [[method, ...[found.map, found.recallAt10, found.mrr].map(shown)]];
  });
  if (!rows.length) return [];
  const questions = count(methods[0]![premises]!.conjectures);
  const title = premises === 'all' ? 'All premises' : 'Never cited before';
  return [tableText({ header: [`${title} (${questions})`, 'MAP', 'Recall@10', 'MRR'], rows })];
}

function verdict({ method, rankerMargin }: MethodEvaluation): string {
  const { low, high } = rankerMargin!.recallAt10;
  if (low > 0) return `It finds more of them than ${labels[method]}.`;
  if (high < 0) return `It finds fewer of them than ${labels[method]}.`;
  return `These questions do not show whether it finds more of them than ${labels[method]}.`;
}

function protocol({ split, statements, heldOut, trainedOn, questions }: LibraryEvaluation): string {
  const [held, all] = [count(heldOut), count(statements)];
  const trained = `The ranker learnt from the citations of ${count(trainedOn)} other statements.`;
  return split === 'latest'
    ? `Held out: the last ${held} of ${all} statements. ${count(questions.length)} have earlier premises, and each was asked with only what came before it.\n${trained}`
    : `The library has no order, so ${held} of its ${all} statements were held out at random. ${count(questions.length)} have premises.\n${trained}`;
}

export function evaluationText(evaluation: LibraryEvaluation): string {
  const { methods, laterPremises } = evaluation;
  const baselines = methods.filter(({ rankerMargin }) => rankerMargin);
  const margins = baselines.map(({ method, rankerMargin }) => [
    method,
    margin(rankerMargin!.map),
    margin(rankerMargin!.recallAt10),
  ]);
  const found = Math.round(100 * methods[0]!.all.recallAt10.value);
  const notes = [
    `The ranker's first ten suggestions held ${found}% of a statement's premises, on average.`,
    ...baselines.map(verdict),
    'Intervals are 95%, from resampling the questions, and those of the margins are paired.',
  ];
  if (evaluation.questions.length < roughBelow)
    notes.push(
      'With so few questions they are somewhat too narrow. A larger share held out gives more.',
    );
  if (laterPremises > 0)
    notes.push(
      `Premises that stand after their statement were not sought: ${count(laterPremises)}.`,
    );
  return [
    protocol(evaluation),
    ...scoreTable(methods, 'all'),
    ...scoreTable(methods, 'neverCited'),
    tableText({ header: ["The ranker's margin over", 'MAP', 'Recall@10'], rows: margins }),
    notes.join('\n'),
  ].join('\n\n');
}
