// Answers a query: the likeliest premises with their reasons, and what the asker should be told.
import { InputError } from '@mathlens/core/errors';
import type { Statement } from '../library/task.ts';
import { checkedText } from '../library/text-faults.ts';
import type { PremiseIndex } from '../ranker/storage/index-file.ts';
import { rank, rankByTerms, type Question, type Ranking } from '../ranker/ranking.ts';
import { cosines } from '../ranker/terms/term-index.ts';
import { top } from '../ranker/top.ts';
import { likesOf, type Likes } from './copies.ts';
import { copyNotice, variantNotice, type Copy } from './notices.ts';
import { readingAt, readingOf } from './reading.ts';
import { reasonsOf, reasonText } from './reasons.ts';
import { rerank, rerankedCount, type Candidate, type Reranking } from './rerank.ts';
import { nameOf, positionOf, shown } from './statements.ts';
import { isWeakMatch } from './weak-match.ts';
import { rounded, whyEach, type Setting, type Why } from './why.ts';

/** A new statement by its `text`, or one of the library by its `id` alone. */
export interface PremiseQuery {
  text?: string;
  /** The id of the statement that the new one stands before. By default it stands at the end. */
  before?: string;
  /** Beside `text`, it is only the asker's name for the query. */
  id?: string;
  /** How many suggestions: 10 by default. */
  top?: number;
  /** Lets a trained model reorder the ranker's best. */
  rerank?: Reranking;
}

export interface Suggestion extends Statement {
  /** Its share of the ranker's belief: the scores of all possible premises add up to 1. */
  score: number;
  why: Why;
  /** `why` in words: at least one sentence. */
  reasons: string[];
}

export interface Answer {
  /** Best first. None, if the library has no term of the conjecture. */
  suggestions: Suggestion[];
  /** The statements that say just what the conjecture says. They are never suggested. */
  alreadyStated: Copy[];
  /** Whether the library has so little to do with the conjecture that the suggestions are guesses. */
  weakMatch: boolean;
  /** One for each copy. Then any of: a near miss of a copy, a weak match, why nothing is suggested, what a reranking model missed. */
  notices: string[];
}

const defaultCount = 10;

/** Each statement's length, so that a search for a text need not touch the others. */
const textLengths = new WeakMap<readonly Statement[], Int32Array>();

function positionOfText({ statements }: PremiseIndex, text: string): number {
  const lengths =
    textLengths.get(statements) ?? Int32Array.from(statements, (one) => one.text.trim().length);
  textLengths.set(statements, lengths);
  let at = lengths.indexOf(text.length);
  while (at >= 0 && statements[at]!.text.trim() !== text) at = lengths.indexOf(text.length, at + 1);
  return at;
}

/** Unless it is given a place, the text of a statement in the library stands for that statement. */
function questionOf(index: PremiseIndex, { text: written, before, id }: PremiseQuery): Question {
  if (written === undefined) {
    if (before !== undefined)
      throw new InputError('"before" places a new statement. Give its "text" too.');
    if (id !== undefined) return { self: positionOf(index, id) };
    throw new InputError('Give the "text" of a new statement, or the "id" of one in the library.');
  }
  const text = checkedText(written, 'conjecture');
  if (before === undefined) {
    const self = positionOfText(index, text);
    return self < 0 ? { text } : { self };
  }
  if (index.space.ordered) return { text, before: positionOf(index, before) };
  throw new InputError(
    `The library has no order, so nothing stands before ${JSON.stringify(before)}. Leave the place out, or train the index with --ordered.`,
  );
}

/** A ranking, and what is needed to explain it. */
type Ranked = Setting & Ranking & Likes;

function inSetting({ space }: PremiseIndex, { conjecture, scores }: Ranking): Ranked {
  const { self, text, vectors } = conjecture;
  const reading = self < 0 ? readingOf(space, text) : readingAt(space, self);
  const similarity = cosines(space.views.text, vectors.text);
  const likes = likesOf(space, conjecture, reading, similarity);
  return { space, conjecture, scores, reading, similarity, ...likes };
}

/** A near copy with no place of its own stands for its original, as an exact one does. */
function originalOf(question: Question, { copies: [self] }: Ranked): Question | undefined {
  const isUnplaced = 'text' in question && question.before === undefined;
  return isUnplaced && self !== undefined ? { self } : undefined;
}

function bestCandidates({ scores: all, conjecture, copies }: Ranked, count: number): Candidate[] {
  const scores = all.slice(0, conjecture.position);
  for (const copy of copies) scores.fill(-Infinity, copy, copy + 1);
  const best = top(scores, Math.min(count, scores.length), -Infinity);
  const highest = scores[best[0] ?? 0]!;
  let total = 0;
  for (let at = 0; at < scores.length; at++) total += Math.exp(scores[at]! - highest);
  return best.map((at) => ({
    at,
    logit: scores[at]!,
    share: Math.exp(scores[at]! - highest) / total,
  }));
}

function suggestionsOf(ranked: Ranked, candidates: readonly Candidate[]): Suggestion[] {
  const positions = candidates.map(({ at }) => at);
  return whyEach(ranked, positions).map((facts, place) => {
    const { at, share, reranked } = candidates[place]!;
    const why = { ...facts, ...(reranked && { reranked }) };
    const { id, ...rest } = shown(ranked.space.statements[at]!);
    return { id, score: rounded(share), ...rest, why, reasons: reasonsOf(why).map(reasonText) };
  });
}

/** With no text, the query names a statement, which only an earlier one can have stated already. */
function statedAlready({ space, conjecture, copies }: Ranked, text: string | undefined): Copy[] {
  const { self, position: end } = conjecture;
  const own = (text?.normalize('NFC') ?? space.statements[self]!.text).trim();
  const found =
    text === undefined
      ? copies.filter((at) => at !== self && at < end)
      : [...new Set([self, ...copies])].filter((at) => at >= 0);
  return found
    .map((at) => space.statements[at]!)
    .map((statement) => ({ ...nameOf(statement), exact: statement.text.trim() === own }));
}

function answerOf(
  ranked: Ranked,
  { text, top: count = defaultCount }: PremiseQuery,
  candidates: readonly Candidate[] = bestCandidates(ranked, count),
): Answer {
  const { space, conjecture, variant } = ranked;
  const { self, position: end, references } = conjecture;
  const alreadyStated = statedAlready(ranked, text);
  const notices = alreadyStated.map((copy) =>
    copyNotice(copy, copy.id === space.statements[self]?.id),
  );
  const isNew = self < 0 && alreadyStated.length === 0;
  if (isNew && variant) notices.push(variantNotice(space.statements[variant.at]!, variant));
  const isStranger = isNew && !variant && references.length === 0;
  if (isStranger && Object.values(conjecture.vectors).every(({ ids }) => !ids.length)) {
    notices.push(
      'Warning: weak match. No other statement shares a word or a symbol with the conjecture.',
    );
    return { suggestions: [], alreadyStated, weakMatch: true, notices };
  }
  const suggestions = suggestionsOf(ranked, candidates.slice(0, count));
  const weakMatch = isStranger && suggestions.length > 0 && isWeakMatch(ranked);
  if (weakMatch) {
    const where = end < space.statements.length ? 'before it' : 'in the library';
    notices.push(
      `Warning: weak match. Little ${where} resembles the conjecture, so these are guesses, whatever their scores.`,
    );
  }
  if (suggestions.length === 0 && count > 0)
    notices.push(`No other statement stands ${space.ordered ? 'before it' : 'in the library'}.`);
  return { suggestions, alreadyStated, weakMatch, notices };
}

async function rerankedAnswer(
  ranked: Ranked,
  query: PremiseQuery,
  reranking: Reranking,
): Promise<Answer> {
  const best = bestCandidates(ranked, rerankedCount(reranking, query.top ?? defaultCount));
  const { candidates, notices } = await rerank(ranked, best, reranking);
  const answer = answerOf(ranked, query, candidates);
  if (answer.suggestions.length === 0) return answer;
  return { ...answer, notices: [...answer.notices, ...notices] };
}

/** The premises of a new statement or of one in the library. With order, only earlier ones. */
export async function askPremises(index: PremiseIndex, query: PremiseQuery): Promise<Answer> {
  const question = questionOf(index, query);
  const ranked = inSetting(index, await rank(index, question));
  const original = originalOf(question, ranked);
  const asked = original ? inSetting(index, await rank(index, original)) : ranked;
  return query.rerank ? rerankedAnswer(asked, query, query.rerank) : answerOf(asked, query);
}

/** The suggestions of `askPremises` for a new statement, without waiting for a sentence encoder. */
export function suggestPremises(
  index: PremiseIndex,
  conjectureText: string,
  count: number = defaultCount,
): Suggestion[] {
  const query = { text: conjectureText, top: count };
  const ask = (question: Question): Ranked => inSetting(index, rankByTerms(index, question));
  const question = questionOf(index, query);
  const ranked = ask(question);
  const original = originalOf(question, ranked);
  return answerOf(original ? ask(original) : ranked, query).suggestions;
}
