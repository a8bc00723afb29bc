// A tally reduced to a few numbers for each test formula: all that an interval needs, and small
// enough to be kept for every layer.
import type { Tally } from './tally.ts';

/** Each array has an entry for each test formula. One that the model could not read has zeros. */
export interface FormulaScores {
  /** In tokens. */
  lengths: number[];
  /** The gold edges that were found, averaged over the probes. */
  found: number[];
  /** The gold edges between tokens that are not neighbours, and those of them that were found. */
  edgesApart: number[];
  foundApart: number[];
  correlations: number[];
}

const isApart = (head: number, token: number): boolean =>
  head !== 0 && Math.abs(head - 1 - token) > 1;

export const edgesApartIn = (heads: readonly number[]): number => heads.filter(isApart).length;

export const edgeCounts = ({ lengths }: FormulaScores): number[] =>
  lengths.map((length) => Math.max(0, length - 1));

export function formulaScoresOf(tally: Tally): FormulaScores {
  const foundWhere = (counts: (head: number, token: number) => boolean): number[] =>
    tally.map((outcome) =>
      (outcome?.heads ?? []).reduce(
        (sum, head, token) => (counts(head, token) ? sum + outcome!.found[token]! : sum),
        0,
      ),
    );
  return {
    lengths: tally.map((outcome) => outcome?.heads.length ?? 0),
    found: foundWhere((head) => head !== 0),
    edgesApart: tally.map((outcome) => edgesApartIn(outcome?.heads ?? [])),
    foundApart: foundWhere(isApart),
    correlations: tally.map((outcome) => outcome?.correlation ?? 0),
  };
}

/** The scores without the formulas that `other` lacks. It is the same object if there are none. */
export function alsoReadBy(scores: FormulaScores, other: FormulaScores): FormulaScores {
  if (scores.lengths.every((length, at) => !length || other.lengths[at])) return scores;
  const kept = (column: number[]): number[] =>
    column.map((value, at) => (other.lengths[at] ? value : 0));
  return {
    lengths: kept(scores.lengths),
    found: kept(scores.found),
    edgesApart: kept(scores.edgesApart),
    foundApart: kept(scores.foundApart),
    correlations: kept(scores.correlations),
  };
}

/** `FormulaScores` as results store them. Each text is base64 of little-endian numbers. */
export interface PackedScores {
  probes: number;
  /** 16-bit counts, summed over the probes. */
  found: string;
  foundApart: string;
  /** 32-bit floats, with NaN for a formula that the model could not read. */
  correlations: string;
}

export function packScores(scores: FormulaScores, probes: number): PackedScores {
  const text = ({ buffer }: Uint16Array | Float32Array): string =>
    Buffer.from(buffer).toString('base64');
  const counts = (means: number[]): string =>
    text(Uint16Array.from(means, (mean) => Math.round(mean * probes)));
  return {
    probes,
    found: counts(scores.found),
    foundApart: counts(scores.foundApart),
    correlations: text(
      Float32Array.from(scores.correlations, (value, at) => (scores.lengths[at] ? value : NaN)),
    ),
  };
}

/** `test` holds what all layers and models share of each formula. */
export function unpackScores(
  packed: PackedScores,
  test: readonly { tokens: number; edgesApart: number }[],
): FormulaScores {
  const bytes = (text: string): ArrayBuffer => new Uint8Array(Buffer.from(text, 'base64')).buffer;
  const means = (text: string): number[] =>
    Array.from(new Uint16Array(bytes(text)), (count) => count / packed.probes);
  const correlations = [...new Float32Array(bytes(packed.correlations))];
  const wasRead = (at: number): boolean => Number.isFinite(correlations[at]);
  return {
    lengths: test.map(({ tokens }, at) => (wasRead(at) ? tokens : 0)),
    found: means(packed.found),
    edgesApart: test.map(({ edgesApart }, at) => (wasRead(at) ? edgesApart : 0)),
    foundApart: means(packed.foundApart),
    correlations: correlations.map((value) => value || 0),
  };
}
