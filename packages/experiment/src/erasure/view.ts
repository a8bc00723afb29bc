// The table, the records and the sentences that the report shows of erasure.
import type { Interval } from '@mathlens/probe';
import type { Effect } from '@mathlens/probe/erasure';
import type { StudyTable, StudyView } from '@mathlens/report/results';
import type { Condition, Erasure, KindLosses } from './findings.ts';

const labels: Record<Condition, string> = {
  nothing: 'nothing',
  probe: 'the probe’s subspace',
  random: 'random, same rank',
  matched: 'random, same variance',
};
const conditions = Object.keys(labels) as Condition[];

/** Smaller differences are rounding, and show as 0.000. */
const leastEffect = 0.0005;
/** Of five draws, a sixth falls within so many of their standard deviations 95% of the time. */
const drawDeviations = 3;

const figure = (value: number | null): string => value?.toFixed(3) ?? 'n/a';
const shown = (value: number): string => figure(Math.abs(value) < leastEffect ? 0 : value);
const signed = (value: number): string => (value >= leastEffect ? '+' : '') + shown(value);
const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

/** The difference stands alone where it has no interval. */
const withInterval = (value: number, interval: Interval | null | undefined): string =>
  signed(value) + (interval ? ` [${shown(interval.low)}, ${shown(interval.high)}]` : '');

function deviationOf({ loss, draws }: Effect): number | null {
  if (!draws) return null;
  return Math.sqrt(draws.reduce((sum, one) => sum + (one - loss) ** 2, 0) / (draws.length - 1));
}

type Verdict = 'more' | 'less' | 'unclear';

/** Whether the probe's subspace clearly costs more than others of its variance, or clearly less. */
function verdictOf({ effects: { probe, matched } }: KindLosses): Verdict {
  const { excess } = matched;
  const chance = Math.max(leastEffect, drawDeviations * deviationOf(matched)!);
  if (!excess || Math.abs(excess.value) < chance) return 'unclear';
  if (excess.high < 0) return 'less';
  // Where the controls lower the loss, a subspace can cost more than they do and still nothing.
  return excess.low > 0 && probe.rise!.low > 0 ? 'more' : 'unclear';
}

function rowOf(
  { removals }: Erasure,
  { kind, effects }: KindLosses,
  condition: Condition,
): string[] {
  const effect = effects[condition];
  const { variance, retrained } = removals[condition];
  const deviation = deviationOf(effect);
  return [
    kind,
    labels[condition],
    figure(effect.loss) + (deviation === null ? '' : ` ± ${figure(deviation)}`),
    condition === 'nothing' ? '' : withInterval(effect.loss - effects.nothing.loss, effect.rise),
    effect.draws ? withInterval(effects.probe.loss - effect.loss, effect.excess) : '',
    ...(kind === 'all' ? [figure(variance), figure(retrained.uuas)] : ['', '']),
  ];
}

function recordOf(found: Erasure, losses: KindLosses, condition: Condition): object {
  const { kind, formulas, pieces, effects } = losses;
  const effect = effects[condition];
  const { variance, overlap, retrained } = found.removals[condition];
  return {
    condition,
    kind,
    predicts: found.predicts,
    rank: condition === 'nothing' ? 0 : found.rank,
    variance_removed: variance,
    probe_overlap: overlap,
    formulas,
    pieces,
    loss: effect.loss,
    draws: effect.draws?.length ?? null,
    loss_sd: deviationOf(effect),
    rise: effect.loss - effects.nothing.loss,
    rise_low: effect.rise?.low ?? null,
    rise_high: effect.rise?.high ?? null,
    probe_excess: effect.draws ? effects.probe.loss - effect.loss : null,
    probe_excess_low: effect.excess?.low ?? null,
    probe_excess_high: effect.excess?.high ?? null,
    retrained_uuas: retrained.uuas,
    retrained_dspr: retrained.dspr,
  };
}

export function erasureTable(found: Erasure): Omit<StudyTable, 'csv'> {
  const { kinds, predicts, rank } = found;
  const cells = <T>(cell: (found: Erasure, kind: KindLosses, condition: Condition) => T): T[] =>
    kinds.flatMap((kind) => conditions.map((condition) => cell(found, kind, condition)));
  return {
    caption: `Loss in nats on the ${predicts === 'next' ? 'next' : 'masked'} piece, on ${kinds[0]!.formulas.toLocaleString('en-US')} test formulas, with a subspace of rank ${rank} erased`,
    header: [
      'Tokens',
      'Erased',
      'Loss',
      'Rise',
      'Probe’s excess',
      'Variance lost',
      'New probe’s UUAS',
    ],
    labels: 2,
    rows: cells(rowOf),
    records: cells(recordOf),
  };
}

const nameOf = ({ kind }: KindLosses): string => (kind === 'other' ? 'other tokens' : kind);
const listed = (items: string[]): string => new Intl.ListFormat('en-GB').format(items);
const excessOf = ({ effects: { probe, matched } }: KindLosses): string =>
  withInterval(probe.loss - matched.loss, matched.excess);

/** What limits the reading of the figures. */
function caveatsOf({ removals, blocksAfter, readOnce, maskStride }: Erasure): (string | false)[] {
  return [
    !isMatched(removals) &&
      `No random subspace of that rank could be made to remove as much variance: they remove ${percent(removals.matched.variance)}.`,
    removals.matched.overlap >= leastEffect &&
      `To hold that much variance the random subspaces had to share ${percent(removals.matched.overlap)} of the probe’s, which makes a difference harder to find.`,
    blocksAfter === 0 && 'The layer is the last, so only the head reads what is erased.',
    Boolean(readOnce) &&
      'Here the model read each formula once, and the probe was trained on that: a second copy could be predicted by copying.',
    maskStride !== undefined && `One pass masks pieces that lie ${maskStride} apart.`,
  ];
}

const isMatched = ({ probe, matched }: Erasure['removals']): boolean =>
  Math.abs(matched.variance - probe.variance) <= 0.01 * probe.variance;

export function erasureFinding(found: Erasure, model: string): StudyView['finding'] {
  const { removals, rank, predicts } = found;
  const [all, ...kinds] = found.kinds as [KindLosses, ...KindLosses[]];
  const { nothing, probe, random, matched } = all.effects;
  if (rank === 0) {
    return [
      `With a rank of 0, nothing was erased from ${model}.`,
      `Its loss on the ${predicts} piece is ${figure(nothing.loss)}.`,
    ];
  }
  const verdict = (losses: KindLosses): Verdict =>
    isMatched(removals) ? verdictOf(losses) : 'unclear';
  const where = (side: Verdict): KindLosses[] => kinds.filter((kind) => verdict(kind) === side);
  const harms = (side: string): string =>
    `Erasing the probe’s subspace harms the predictions of ${model} ${side} than erasing random ones of the same variance`;
  let claim = `Erasure does not show that ${model} relies on the probe’s subspace more than on random ones of the same variance.`;
  if (verdict(all) !== 'more' && where('more').length > 0)
    claim = `${harms('more')} on ${listed(where('more').map(nameOf))}, though not clearly more over all tokens.`;
  else if (verdict(all) !== 'unclear') claim = `${harms(verdict(all))}.`;

  const sides = {
    more: 'is clearly above 0',
    less: 'is clearly below 0',
    unclear: 'gives no clear verdict',
  };
  const byKind = Object.entries(sides).map(([side, words]) => {
    const some = where(side as Verdict).map((kind) => `${nameOf(kind)} (${excessOf(kind)})`);
    return some.length > 0 && `It ${words} on ${listed(some)}.`;
  });
  const evidence = [
    `The subspace holds ${percent(removals.probe.variance)} of the variance. Without it the loss on the ${predicts} piece goes from ${figure(nothing.loss)} to ${figure(probe.loss)}, against ${figure(random.loss)} for random subspaces of the same rank and ${figure(matched.loss)} ± ${figure(deviationOf(matched))} for those of the same variance.`,
    `Its excess over those is ${excessOf(all)}.`,
    ...byKind,
    `A verdict needs an interval clear of 0, and an excess beyond ${drawDeviations} standard deviations of the random draws.`,
    `A probe’s UUAS is ${figure(removals.nothing.retrained.uuas)} before, and ${figure(removals.probe.retrained.uuas)} when it is trained on what is left.`,
    ...caveatsOf(found),
  ];
  return [claim, evidence.filter(Boolean).join(' ')];
}
