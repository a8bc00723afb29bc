import { scattered, zeros } from '../arrays.ts';
import { sumOver, sumOverPremises } from '../graph-sums.ts';
import { memoised } from '../memoised.ts';
import { similarity } from '../shared-work.ts';
import { defineSignal, type Query } from '../signal.ts';
import { placeOf, setPlace, termSlots, type TermSlots } from '../terms/term-slots.ts';
import { top } from '../top.ts';

const leaderCount = 12;
/** Stands for the blend of a statement that cannot be a premise. */
const lowestBlend = -50;

/** The first statements by the blend, and their shares of a softmax over them. */
interface Leaders {
  positions: number[];
  /** For every statement. */
  shares: Float32Array;
  logTotal: number;
}

function leadersOf(blend: Float32Array): Leaders {
  const positions = top(blend, leaderCount, -Infinity);
  const best = blend[positions[0] ?? -1] ?? 0;
  const total = positions.reduce((sum, at) => sum + Math.exp(blend[at]! - best), 0) || 1;
  const shares = scattered(blend.length, positions, (at) => Math.exp(blend[at]! - best) / total);
  return { positions, shares, logTotal: best + Math.log(total) };
}

/** How a statement resembles the leaders other than itself. */
interface Resemblance {
  /** The leader with the highest cosine. */
  twin: number;
  cosine: number;
  /** The highest cosine with a leader that stands before it. */
  betterCosine: number;
  meanCosine: number;
}

/** The leaders' vectors as a matrix, [terms, leaders]. Row 0 is for the terms that none holds. */
function leaderMatrix(
  { space }: Query,
  positions: number[],
): { rowOf: TermSlots; matrix: Float32Array } {
  const { starts, ids, weights } = space.views.text;
  const room = positions.reduce((sum, at) => sum + starts[at + 1]! - starts[at]!, 1);
  const rowOf = termSlots(room);
  const matrix = zeros(room * leaderCount);
  let rows = 0;
  positions.forEach((leader, rank) => {
    for (let at = starts[leader]!; at < starts[leader + 1]!; at++) {
      const row = placeOf(rowOf, ids[at]!) || ++rows;
      setPlace(rowOf, ids[at]!, row);
      matrix[row * leaderCount + rank] = weights[at]!;
    }
  });
  return { rowOf, matrix };
}

function resemblances(query: Query, { positions, shares }: Leaders): (at: number) => Resemblance {
  const { starts, ids, weights } = query.space.views.text;
  const { rowOf, matrix } = leaderMatrix(query, positions);
  const cosines = new Float32Array(leaderCount);
  return memoised((statement: number) => {
    cosines.fill(0);
    for (let at = starts[statement]!; at < starts[statement + 1]!; at++) {
      const first = placeOf(rowOf, ids[at]!) * leaderCount;
      if (first === 0) continue;
      for (let rank = 0; rank < leaderCount; rank++)
        cosines[rank]! += matrix[first + rank]! * weights[at]!;
    }
    const found = { twin: statement, cosine: 0, betterCosine: 0, meanCosine: 0 };
    let isBetter = true;
    positions.forEach((leader, rank) => {
      if (leader === statement) isBetter = false;
      else {
        found.meanCosine += shares[leader]! * cosines[rank]!;
        if (cosines[rank]! > found.cosine) [found.twin, found.cosine] = [leader, cosines[rank]!];
        if (isBetter) found.betterCosine = found.cosine;
      }
    });
    return found;
  });
}

/** For a statement, the sum over its citers of the weights of the other leaders that they cite. */
function citedWith({ graph }: Query, weights: Float32Array): (statement: number) => number {
  const withOwn = sumOver(graph.citers, sumOverPremises(graph, weights));
  return (at) => Math.fround(withOwn(at) - weights[at]! * graph.timesCited[at]!);
}

/** The statement goes with the blend's leaders, or is a near copy of one that fits better or worse. */
export const rivals = defineSignal({
  columns: {
    logShare: 0,
    citedWithLeaders: 0,
    citersOfLeaders: 0,
    citesLeaders: 0,
    citedByLeaders: 0,
    twinCosine: 0,
    betterTwinCosine: 0,
    leaderCosine: 0,
    cosineOverTwin: 0,
    claimOverTwin: 0,
    blendOverTwin: 0,
    twinTimesCited: 0,
    cosineBeyondTwin: 0,
  },
  afterBlend: true,
  prepare(query) {
    const { graph } = query;
    const leaders = leadersOf(query.blend!);
    const { positions, shares } = leaders;
    const perCiter = scattered(
      shares.length,
      positions,
      (at) => shares[at]! / (graph.timesCited[at]! + 1),
    );
    const withLeaders = citedWith(query, shares);
    const like = resemblances(query, leaders);
    const blend = (at: number): number => Math.max(lowestBlend, query.blend![at]!);
    const [cosine, claim] = [similarity.text(query), similarity.claim(query)];
    return {
      logShare: (at) => blend(at) - leaders.logTotal,
      citedWithLeaders: citedWith(query, perCiter),
      citersOfLeaders: (at) => withLeaders(at) / (graph.timesCited[at]! + 1),
      citesLeaders: sumOver(graph.premises, shares),
      citedByLeaders: sumOver(graph.citers, shares),
      twinCosine: (at) => like(at).cosine,
      betterTwinCosine: (at) => like(at).betterCosine,
      leaderCosine: (at) => like(at).meanCosine,
      cosineOverTwin: (at) => cosine[at]! - cosine[like(at).twin]!,
      claimOverTwin: (at) => claim[at]! - claim[like(at).twin]!,
      blendOverTwin: (at) => blend(at) - blend(like(at).twin),
      twinTimesCited: (at) => graph.timesCited[like(at).twin]!,
      cosineBeyondTwin: (at) => cosine[at]! - like(at).cosine * cosine[like(at).twin]!,
    };
  },
});
