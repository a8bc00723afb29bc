// The facts that speak for each suggestion. None of them involves a later statement.
import type { Statement } from '../library/task.ts';
import type { Coverage } from '../neural/trained/trained-model.ts';
import type { Conjecture } from '../ranker/conjecture.ts';
import type { Space } from '../ranker/space.ts';
import { libraryMacros, readingAt, type Reading } from './reading.ts';
import { sharedFormula, sharedTerms, type SharedFormula } from './shared.ts';
import { nameOf, shown, type StatementName } from './statements.ts';

export interface Why {
  /** Up to three of the statements that cite it, the most like the conjecture first. */
  citedBy: (Statement & { similarity: number })[];
  /** Up to five words and symbols that it shares with the conjecture, the rarest first. */
  shares: string[];
  formula?: SharedFormula;
  /** The conjecture's own text refers to it. */
  referredTo?: true;
  /** In an ordered library, how many statements earlier it stands: 1 is just before. */
  distance?: number;
  /** The heading of its section, if that is the conjecture's too. */
  section?: string;
  /** Up to three of the ten statements before the conjecture that cite it, the nearest first. */
  citedNearby?: StatementName[];
  /** How many statements cite it. In an ordered library, only those before the conjecture. */
  timesCited?: number;
  /** For want of anything that it shares with the conjecture: a better suggestion that it is like. */
  resembles?: StatementName & { shares: string[] };
  /** With a reranking model: its place by the ranker alone, from 1, and what the model made of it. */
  reranked?: { from: number; logOdds: number } & Coverage;
}

/** A conjecture in its library. */
export interface Setting {
  space: Space;
  conjecture: Conjecture;
  reading: Reading;
  /** Its cosine with each statement. */
  similarity: Float32Array;
}

export const nearby = 10;

export const rounded = (value: number): number => Number(value.toPrecision(4));

function citersOf({ space, conjecture }: Setting, premises: number[]): Map<number, number[]> {
  const { self, position: end } = conjecture;
  const citers = new Map(premises.map((premise): [number, number[]] => [premise, []]));
  const { from, to } = space.graph;
  for (let edge = 0; edge < from.length; edge++) {
    if (from[edge]! < end && from[edge] !== self) citers.get(to[edge]!)?.push(from[edge]!);
  }
  return citers;
}

function resemblance(space: Space, premise: number, better: number[]): Why['resembles'] {
  return better
    .map((other) => ({
      ...nameOf(space.statements[other]!),
      shares: sharedTerms(space, readingAt(space, premise), readingAt(space, other)),
    }))
    .filter(({ shares }) => shares.length > 0)
    .sort((a, b) => b.shares.length - a.shares.length)[0];
}

/** For each of `premises`, which come best first. */
export function whyEach(setting: Setting, premises: number[]): Why[] {
  const { space, conjecture, reading, similarity } = setting;
  const { statements, ordered, outline } = space;
  const { position: end, references, section } = conjecture;
  const citers = citersOf(setting, premises);
  const macros = libraryMacros(space.macros).parsed;
  return premises.map((premise, rank) => {
    const [statement, theirs] = [statements[premise]!, readingAt(space, premise)];
    const citing = citers.get(premise)!;
    const why: Why = {
      citedBy: citing
        .filter((citer) => similarity[citer]! > 0)
        .sort((a, b) => similarity[b]! - similarity[a]!)
        .slice(0, 3)
        .map((citer) => ({
          ...shown(statements[citer]!),
          similarity: rounded(similarity[citer]!),
        })),
      shares: sharedTerms(space, reading, theirs, statement.title),
    };
    const formula = sharedFormula(reading, theirs, macros);
    if (formula) why.formula = formula;
    if (references.includes(premise)) why.referredTo = true;
    if (ordered) why.distance = end - premise;
    const heading = statement.section?.at(-1);
    if (ordered && heading && outline.sections.of[premise] === section) why.section = heading;
    const near = ordered ? citing.filter((citer) => citer >= end - nearby).reverse() : [];
    if (near.length > 0) why.citedNearby = near.slice(0, 3).map((at) => nameOf(statements[at]!));
    why.timesCited = citing.length;
    if (!formula && why.shares.length === 0) {
      const resembles = resemblance(space, premise, premises.slice(0, Math.min(rank, 5)));
      if (resembles) why.resembles = resembles;
    }
    return why;
  });
}
