// The notices and captions that the page and the terminal share.
import { fewestFormulas } from '@mathlens/probe/scores';
import { cutShortPremiseModels, cutShortProbes } from './cut-short.ts';
import { arithmeticNotes } from './probing/captions.ts';
import { counted } from './wording.ts';
import type { PremiseResults } from './results/premise-results.ts';
import { isNaturalProofs, isPublished, settingLabel } from './premises/premise-tables.ts';
import { unreadCount, type ModelResult, type ProbingResults } from './results/results.ts';
import { count } from './html/table.ts';

/** What the models were given, and how their states became the tokens' vectors. */
export function inputNote({ input = 'spaced', pooling, models }: ProbingResults): string {
  const files = models.filter(({ model }) => model.origin === 'activations').length;
  const elsewhere = 'The activations were computed elsewhere, from an input that is not recorded.';
  if (files > 0 && files === models.length) return elsewhere;
  const form = {
    spaced: 'as tokens joined by spaces',
    written: 'as written',
    repeated: 'twice, as tokens joined by spaces, and the second copy is probed',
  }[input];
  const note = `Models read each formula ${form}. A token's vector is the ${pooling ?? 'mean'} of its pieces.`;
  return files > 0 ? `${note} ${elsewhere}` : note;
}

/** Names the controls and extra probes that a file of activations went without. */
function notRunNotice(
  { model, notRun = [] }: ModelResult,
  { studies = [] }: ProbingResults,
): string[] {
  const each = notRun.map(
    ({ name, needs }) =>
      `“${studies.find((words) => words.name === name)?.label ?? name}” needs ${needs}`,
  );
  if (each.length === 0) return [];
  return [`Some controls could not run on the activations ${model.name}: ${each.join('; ')}.`];
}

/** The published protocol's rank, which narrower models get without anyone's asking. */
const usualRank = 768;

function rankNotice({ model }: ModelResult, { probe: { rank } }: ProbingResults): string[] {
  if (rank <= model.width || rank === usualRank) return [];
  return [
    `The probe's rank, ${count(rank)}, is above the ${count(model.width)} dimensions of ${model.name}. It can express no more than a rank of ${count(model.width)}, and takes longer.`,
  ];
}

/** Below this many test items, a percentile bootstrap is too narrow. */
const roughBelow = 30;

function smallTestNotice({ sample: { sizes }, test }: ProbingResults): string[] {
  const size = `The test set has only ${counted(sizes.test, 'formula')}`;
  if (sizes.test >= roughBelow) return [];
  if (sizes.test >= fewestFormulas) return [`${size}, so its intervals are somewhat too narrow.`];
  const intervals = test ? 'each spans all that its figure can be' : 'those shown mean nothing';
  return [`${size}. Intervals need at least ${fewestFormulas}, so ${intervals}.`];
}

/** What a reader must know before trusting the figures. */
export function probingNotices(results: ProbingResults): string[] {
  const { corpus, models, input, pooling, without = [], notices = [] } = results;
  const written =
    'The formulas are model-written and generated. They are more regular than real ones, so the scores say little about real formulas.';
  const control =
    'A model marked "control" has random weights and was never trained. It shows what a probe finds without any learning in the encoder.';
  return [
    ...(corpus.modelWritten ? [written] : []),
    ...(models.some(({ model }) => model.origin === 'untrained') ? [control] : []),
    ...(input === 'repeated' || pooling === 'last' ? [inputNote(results)] : []),
    ...arithmeticNotes(results).map((note) => `${note} Scores in float32 may differ slightly.`),
    ...(without.length > 0 ? [`This run left out ${without.join(', ')}.`] : []),
    ...notices,
    ...smallTestNotice(results),
    ...cutShortProbes(results),
    ...models.flatMap((result) => {
      const { model, reading } = result;
      const unread = unreadCount(result);
      const left = `${model.name} could not read ${count(unread)} of the formulas, and its scores leave them out.`;
      return [
        ...(reading?.warnings ?? []),
        ...(unread > 0 ? [left] : []),
        ...notRunNotice(result, results),
        ...rankNotice(result, results),
        ...(result.studies ?? []).flatMap(({ notice }) => notice ?? []),
      ];
    }),
  ];
}

export function scoreNote({ seeds, sample }: ProbingResults): string {
  const over = seeds.length > 1 ? `mean ± standard deviation of ${seeds.length} seeds` : 'one seed';
  return `Scores on ${counted(sample.sizes.test, 'test formula')}, ${over}.`;
}

export const stepNote = ({ sinceFirst }: ModelResult): string =>
  `Each step is at its own best layer, and a star marks the step that is best on dev.${sinceFirst ? ' Brackets hold 95% intervals, paired by test formula.' : ''}`;

export const pairedNote =
  'Paired by test formula, each model at the layer whose UUAS is best on dev. No p is corrected for the number of pairs.';

function fewConjecturesNotice({ models }: PremiseResults): string[] {
  const size = models.find(({ ranking }) => ranking)?.ranking!.test.all.conjectures ?? Infinity;
  if (size >= roughBelow) return [];
  const intervals = size < fewestFormulas ? 'mean nothing' : 'are somewhat too narrow';
  return [`The test set has only ${counted(size, 'conjecture')}, so its intervals ${intervals}.`];
}

function passedOverNotice({ library: { passedOver } }: PremiseResults): string[] {
  if (!passedOver) return [];
  const kinds = Object.entries(passedOver).map(([reason, times]) => `${reason}: ${count(times)}`);
  return [
    `Passed over in the library's sources: ${kinds.join('; ')}. "mathlens premises extract" says where.`,
  ];
}

export function premiseNotices(results: PremiseResults): string[] {
  const written =
    'The statements are model-written and their premises model-labelled. The library is too small to train a neural model on, and its scores say little about real ones.';
  return [
    ...(results.library.modelWritten ? [written] : []),
    ...passedOverNotice(results),
    ...fewConjecturesNotice(results),
    ...cutShortPremiseModels(results),
  ];
}

/** Lets a caption be read without the page around it. */
export const libraryNote = ({ library }: PremiseResults): string =>
  `Premise selection on ${library.title}, a library of ${count(library.statements)} statements.`;

export const pairsNote = (results: PremiseResults): string =>
  `${libraryNote(results)} A model says whether a statement is used in the proof of a conjecture. In a setting such as random-1, each true premise comes with that many negatives, which are random or similar to it.`;

export const rankingMetricsNote = (results: PremiseResults): string =>
  `${libraryNote(results)} MAP is the mean average precision, Recall@10 the share of premises among the first ten, and MRR the mean reciprocal rank of the first premise.`;

export function f1Note(results: PremiseResults): string {
  const drawn = results.settings.some((setting) => settingLabel(results, setting) !== setting.name);
  return [
    'A column names the kind of negatives, and how many there are for each true premise. Thresholds are chosen on dev.',
    isPublished(results) && 'Published figures are from Ferreira and Freitas (2021).',
    drawn && '† Train negatives are drawn by mathlens; dev and test are as published.',
  ]
    .filter(Boolean)
    .join(' ');
}

function orderNote({ library, models }: PremiseResults): string {
  if (!library.ordered) return '';
  const blind = models.filter(
    ({ order, training, ranking }) => ranking && (order === false || training),
  );
  const but = blind.length ? `, except for ${blind.map(({ name }) => `“${name}”`).join(', ')}` : '';
  return ` Statements after the conjecture rank last${but}.`;
}

export function rankingNote(results: PremiseResults, premises: 'all' | 'neverCited'): string {
  const { library, models } = results;
  const conjectures = count(
    models.find(({ ranking }) => ranking)?.ranking!.test[premises]?.conjectures ?? 0,
  );
  const all = `Ranking all ${count(library.statements)} statements`;
  if (premises === 'neverCited')
    return `${all}, with 95% intervals, counting only premises that no train conjecture cites (${conjectures} test conjectures).${orderNote(results)}`;
  const pooled = library.preset ? ' Pooled recall counts all premises alike.' : '';
  const published = isNaturalProofs(results)
    ? ' The published figures, from Welleck et al. (2021), use no order, and are for half of these conjectures.'
    : '';
  return `${all} for ${conjectures} test conjectures, with 95% intervals.${orderNote(results)}${pooled}${published}`;
}
