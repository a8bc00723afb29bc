// Tells a text that the library has little to do with.
import { stemmer } from 'stemmer';
import type { Space } from '../ranker/space.ts';
import { highest } from '../ranker/top.ts';
import type { Reading } from './reading.ts';
import { contentWords } from './shared.ts';

export interface Familiarity {
  /** The share of its words, filler aside, that some statement has. A formula counts as such a word. */
  known: number;
  /** Its cosine with the most similar statement. */
  nearest: number;
}

/** Only the statements before `end` count. `similarity` is the text's cosine with each statement. */
export function familiarity(
  { views: { words: view } }: Space,
  reading: Reading,
  similarity: Float32Array,
  end: number,
): Familiarity {
  const words = [...contentWords(reading.plain(reading.prose.join(' '))).values()];
  const known = words.filter((word) => {
    const id = view.idOf.get(stemmer(word));
    return id !== undefined && view.postings.statements[view.postings.starts[id]!]! < end;
  });
  const formulas = reading.prose.length - 1;
  return {
    known: (known.length + formulas) / (words.length + formulas || 1),
    nearest: highest(similarity.subarray(0, end)),
  };
}

export function isWeak({ known, nearest }: Familiarity): boolean {
  return known < 0.5 || nearest < 0.1;
}
