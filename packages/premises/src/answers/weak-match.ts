// Tells a text that the library has little to do with. The ranker's scores cannot: they add up to 1.
import { stemmer } from 'stemmer';
import { cosines, type TermIndex } from '../ranker/terms/term-index.ts';
import { termIds } from '../ranker/terms/term-counts.ts';
import { highest } from '../ranker/top.ts';
import { contentWords } from './shared.ts';
import type { Setting } from './why.ts';

/** Cosines with the most similar statement. bench/answers.ts counts the warnings that they lead to. */
const cosine = { faint: 0.15, clear: 0.3 };

function holdersOf(index: TermIndex, word: string, end: number): Int32Array {
  const { postings } = index;
  const id = termIds(index).get(stemmer(word));
  if (id === undefined) return new Int32Array();
  const all = postings.statements.subarray(postings.starts[id], postings.starts[id + 1]);
  return all.subarray(0, all.findLastIndex((statement) => statement < end) + 1);
}

export function isWeakMatch({ space, conjecture, reading, similarity }: Setting): boolean {
  const end = conjecture.position;
  const nearest = highest(similarity.subarray(0, end));
  if (nearest >= cosine.clear) return false;
  const words = [...contentWords(reading.plain(reading.prose.join(' '))).values()];
  const holders = words.map((word) => holdersOf(space.views.words, word, end));
  const wordsHeld = new Float32Array(end);
  for (const statements of holders) for (const at of statements) wordsHeld[at]!++;
  // A short text has a small cosine even with a statement that holds most of its words.
  const most = Math.max(Math.min(3, words.length), 0.6 * words.length);
  if (words.length > 1 && highest(wordsHeld) >= most) return false;
  // A large library has most everyday words somewhere, but not two of one sentence together.
  const company = Math.min(2, words.length);
  const atHome = holders.filter((statements) => statements.some((at) => wordsHeld[at]! >= company));
  const formulas = reading.prose.length - 1;
  if (atHome.length + formulas <= (words.length + formulas) / 2) return true;
  if (nearest >= cosine.faint) return false;
  // The asker's own letters lower that cosine, but not that of the operator subtrees.
  const bySubtrees = cosines(space.views.subtrees, conjecture.vectors.subtrees).subarray(0, end);
  return atHome.length < 0.75 * words.length || highest(bySubtrees) < cosine.faint;
}
