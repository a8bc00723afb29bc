// Suggests premises from an index, each with its reasons.
import { InputError } from '@mathlens/core/errors';
import { stemmer } from 'stemmer';
import type { PremiseIndex } from './index-file.ts';
import { evidenceFor } from './evidence.ts';
import { scoreAll } from './ranker.ts';
import { knownConjecture, newConjecture, type Conjecture } from './space.ts';
import type { Statement } from '../library/task.ts';
import { cosines, vectorOf } from './term-index.ts';
import { textFault } from '../library/text-faults.ts';
import { tokenizeStatement } from '../library/tokens.ts';
import { top } from './top.ts';

export interface Suggestion extends Statement {
  /** Its share of the ranker's belief: the scores of all statements add up to 1. */
  score: number;
  why: {
    /** Up to three of the statements that cite it, the most like the conjecture first. */
    citedBy: (Statement & { similarity: number })[];
    /** Up to five words and commands that it shares with the conjecture, the rarest first. */
    shares: string[];
  };
}

/** The text of a statement in the library stands for that statement, which cannot be its own premise. */
function conjectureOf({ statements, space }: PremiseIndex, text: string): Conjecture {
  if (!text)
    throw new InputError('The conjecture is empty. Give its text, with formulas between dollars.');
  const fault = textFault(text);
  if (fault) throw new InputError(`The conjecture ${fault}`);
  const self = statements.findIndex((statement) => statement.text.trim() === text);
  return self < 0 ? newConjecture(space, text) : knownConjecture(space, self);
}

/** For the ids of the conjecture's words and commands, how it spells them. */
function spellings({ space }: PremiseIndex, text: string): Map<number, string> {
  const spelt = new Map<number, string>();
  for (const token of tokenizeStatement(text)) {
    if (token.text.length < 3 || /^\\math/.test(token.text)) continue;
    const id = space.views.text.idOf.get(
      token.kind === 'word' ? stemmer(token.text) : `$${token.text}`,
    );
    if (id !== undefined) spelt.set(id, token.text);
  }
  return spelt;
}

const rounded = (value: number): number => Number(value.toPrecision(4));

/** The `count` likeliest premises, best first. None, if the library has no term of the conjecture. */
export function suggestPremises(
  index: PremiseIndex,
  conjectureText: string,
  count = 10,
): Suggestion[] {
  const { statements, space, columns, trees } = index;
  const text = conjectureText.normalize('NFC').trim();
  const conjecture = conjectureOf(index, text);
  if (Object.values(conjecture.vectors).every(({ ids }) => !ids.length)) return [];
  const scores = Float32Array.from(scoreAll(trees, evidenceFor(space, conjecture, columns)));
  const total = scores.reduce((sum, score) => sum + Math.exp(score), 0);
  const view = space.views.text;
  const similarity = cosines(view, conjecture.vectors.text);
  const spelt = spellings(index, text);
  const best = top(scores, count, -Infinity);
  const citers = new Map(best.map((premise): [number, number[]] => [premise, []]));
  space.graph.from.forEach((citer, edge) => {
    if (citer !== conjecture.self && similarity[citer]! > 0)
      citers.get(space.graph.to[edge]!)?.push(citer);
  });
  return best.map((premise) => {
    const { id, ...rest } = statements[premise]!;
    const citedBy = citers
      .get(premise)!
      .sort((a, b) => similarity[b]! - similarity[a]!)
      .slice(0, 3)
      .map((citer) => ({ ...statements[citer]!, similarity: rounded(similarity[citer]!) }));
    const shares = [...vectorOf(view, premise).ids]
      .filter((term) => spelt.has(term))
      .sort((a, b) => view.idf[b]! - view.idf[a]!)
      .slice(0, 5)
      .map((term) => spelt.get(term)!);
    return {
      id,
      score: rounded(Math.exp(scores[premise]!) / total),
      ...rest,
      why: { citedBy, shares },
    };
  });
}
