// What an experiment in premise selection shows. Ranking the library, the harder task, comes first.
import type { Estimate } from '@mathlens/premises';
import { count, figure, highest, percent } from '../html/table.ts';
import { listed } from '../wording.ts';
import type { PremiseModelResult, PremiseResults } from '../results/premise-results.ts';
import type { Finding } from '../results/studies.ts';
import { bestRanker, pairsOf } from './premise-tables.ts';

type Score = (model: PremiseModelResult) => Estimate | undefined;

const quoted = ({ name }: PremiseModelResult): string => `“${name}”`;
const withInterval = (
  { value, low, high }: Estimate,
  shown: (value: number) => string = figure,
): string => `${shown(value)} (95% interval ${shown(low)} to ${shown(high)})`;

/** Names the models whose interval reaches that of the best. */
function nearTies(best: PremiseModelResult, models: PremiseModelResult[], score: Score): string {
  const near = models
    .filter((model) => model !== best && (score(model)?.high ?? -1) >= score(best)!.low)
    .sort((a, b) => score(b)!.value - score(a)!.value)
    .map((model) => `${quoted(model)} (${figure(score(model)!.value)})`);
  if (near.length === 0) return '';
  return ` That interval overlaps ${near.length > 1 ? 'those' : 'that'} of ${listed(near)}.`;
}

function bestAtRanking(results: PremiseResults): Finding[] {
  const { models, library } = results;
  const best = bestRanker(results);
  if (!best) return [];
  const { recallAt10, map } = best.ranking!.test.all;
  const alone = models.filter(({ ranking }) => ranking).length === 1;
  return [
    [
      `The model ${quoted(best)} ${alone ? 'is the one that ranked the whole library' : 'has the highest test MAP when the whole library is ranked'}.`,
      `Its MAP is ${withInterval(map)}.${nearTies(best, models, ({ ranking }) => ranking?.test.all.map)} Among ${count(library.statements)} statements, its first ten hold ${withInterval(recallAt10, percent)} of a conjecture’s premises.`,
    ],
  ];
}

/** Says so if dev would have chosen another model in this setting. */
function devChoice(
  best: PremiseModelResult,
  models: PremiseModelResult[],
  setting: string,
): string {
  const onDev = (model: PremiseModelResult): number | undefined =>
    pairsOf(model, setting)?.dev.f1.value;
  const onTest = (model: PremiseModelResult): number =>
    pairsOf(model, setting)?.test.f1.value ?? -1;
  const chosen = highest(models, onDev)!;
  if (onDev(chosen) === onDev(best)) return '';
  const place = 1 + models.filter((model) => onTest(model) > onTest(chosen)).length;
  return ` Dev would choose ${quoted(chosen)}, which is in place ${place} on test.`;
}

function bestOnPairs({ settings: all, models }: PremiseResults): Finding[] {
  // A model that had a setting to itself has won nothing there.
  const settings = all
    .map(({ name }) => name)
    .filter(
      (name) => models.filter((model) => pairsOf(model, name)).length >= Math.min(2, models.length),
    );
  const f1 =
    (setting: string): Score =>
    (model) =>
      pairsOf(model, setting)?.test.f1;
  const wonBy = (model: PremiseModelResult): string[] =>
    settings.filter((setting) => highest(models, (one) => f1(setting)(one)?.value) === model);
  const best = highest(models, (model) => wonBy(model).length || undefined);
  if (!best) return [];
  const [first, ...later] = wonBy(best) as [string, ...string[]];
  const share =
    later.length + 1 < all.length
      ? `${later.length + 1} of ${settings.length} shared settings`
      : 'every setting';
  const where = all.length > 1 ? `, in ${share}` : '';
  const elsewhere = later.map((setting) => `${figure(f1(setting)(best)!.value)} with ${setting}`);
  return [
    [
      `The model ${quoted(best)} ${models.length > 1 ? `has the highest test F1 at telling premises from other statements${where}` : 'is the one premise model tried'}.`,
      `With ${first} negatives its test F1 is ${withInterval(f1(first)(best)!)}.${nearTies(best, models, f1(first))}${devChoice(best, models, first)}` +
        (later.length > 0 ? ` Its F1 is ${listed(elsewhere)}.` : ''),
    ],
  ];
}

export const premiseFindings = (results: PremiseResults): Finding[] => [
  ...bestAtRanking(results),
  ...bestOnPairs(results),
];
