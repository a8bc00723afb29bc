// What a run found, on one screen: the findings, one table of all its models, and the notices.
import { findingsOf } from './findings.ts';
import { figure, tableText, type Table } from './html/table.ts';
import { premiseNotices, probingNotices } from './notes.ts';
import { hasPairs, pairsOf, settingLabel } from './premises/premise-tables.ts';
import { counted, orBlank } from './wording.ts';
import { chainName, metricNames, modelLabel } from './probing/probing-tables.ts';
import type { PremiseResults } from './results/premise-results.ts';
import { metrics, type ModelResult, type ProbingResults, type Results } from './results/results.ts';
import type { Finding } from './results/studies.ts';
import { upgraded } from './results/upgrade.ts';

export interface Summary {
  findings: Finding[];
  table: string;
  /** What the table's figures are, and then what a reader must know before trusting them. */
  notes: string[];
}

const twinScore = ({ controls }: ModelResult): number | undefined =>
  controls?.against.find(({ name }) => name === 'untrained')?.scores.uuas?.value;
const hasTwins = ({ models }: ProbingResults): boolean =>
  models.some((model) => twinScore(model) !== undefined);

function probingPart(results: ProbingResults): Table {
  const twin = (cell: string): string[] => (hasTwins(results) ? [cell] : []);
  const rows = results.models.map((result) => [
    modelLabel(result.model),
    ...metrics.flatMap((metric) => {
      const best = result.best[metric];
      return [figure(best?.mean), String(best?.layer ?? '')];
    }),
    ...twin(orBlank(twinScore(result))),
  ]);
  const chain = metrics.flatMap((metric) => [figure(results.chain.test[metric]), '']);
  const scores = metrics.flatMap((metric) => [metricNames[metric], 'layer']);
  return {
    header: ['Model', ...scores, ...twin('Untrained')],
    rows: [...rows, [chainName, ...chain, ...twin('')]],
  };
}

const ranks = ({ models }: PremiseResults): boolean => models.some(({ ranking }) => ranking);

function premisePart(results: PremiseResults): Table {
  const settings = hasPairs(results) ? results.settings : [];
  const map = (cell: string): string[] => (ranks(results) ? [cell] : []);
  const f1Names = settings.map((setting) => settingLabel(results, setting));
  return {
    header: ['Model', ...(settings.length === 1 ? ['F1'] : f1Names), ...map('MAP')],
    rows: results.models.map((model) => [
      model.name,
      ...settings.map(({ name }) => orBlank(pairsOf(model, name)?.test.f1.value)),
      ...map(orBlank(model.ranking?.test.all.map.value)),
    ]),
  };
}

/** One table, in which each part's rows are blank under the columns of the others. */
function joined(parts: Table[]): Table {
  const cellsOf = (row: string[], own: Table): string[] =>
    parts.flatMap((part) => (part === own ? row : part.header.map(() => '')).slice(1));
  return {
    header: ['Model', ...parts.flatMap(({ header }) => header.slice(1))],
    rows: parts.flatMap((part) => part.rows.map((row) => [row[0]!, ...cellsOf(row, part)])),
  };
}

function probingNote(results: ProbingResults): string {
  const { corpus, sample, seeds } = results;
  const over = seeds.length > 1 ? `means of ${seeds.length} seeds` : 'one seed';
  const twin = hasTwins(results) ? ' Untrained is the UUAS with random weights.' : '';
  return `${corpus.title}: ${counted(sample.sizes.test, 'test formula')}, ${over}, at the layers that are best on dev.${twin}`;
}

function premiseNote(results: PremiseResults): string {
  const { library, settings } = results;
  const [first, ...others] = settings.map((setting) => settingLabel(results, setting));
  const negatives = others.length > 0 ? 'each kind of' : first;
  const scores = [
    ...(hasPairs(results) ? [`test F1 with ${negatives} negatives`] : []),
    ...(ranks(results) ? [`test MAP among ${counted(library.statements, 'statement')}`] : []),
  ];
  const drawn = hasPairs(results) && [first, ...others].some((label) => label?.endsWith('†'));
  return `${library.title}: ${scores.join(', and ')}.${drawn ? ' † Train negatives are drawn by mathlens.' : ''}`;
}

export function summaryOf(results: Results): Summary {
  const { probing, premises } = upgraded(results);
  const parts = [probing && probingPart(probing), premises && premisePart(premises)];
  return {
    findings: findingsOf(results),
    table: tableText(joined(parts.filter((part) => part !== undefined))),
    notes: [
      ...(probing ? [probingNote(probing)] : []),
      ...(premises ? [premiseNote(premises)] : []),
      ...(probing ? probingNotices(probing) : []),
      ...(premises ? premiseNotices(premises) : []),
    ],
  };
}
