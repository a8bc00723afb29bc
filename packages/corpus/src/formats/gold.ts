import { InputError } from '@mathlens/core/errors';
import { ConlluError, readConllu } from '@mathlens/latex';
import type { TextChunks } from '../documents/decoding.ts';
import type { Found } from './found.ts';
import { wholeParagraphs } from './paragraphs.ts';

/** The trees of a CoNLL-U file, which are taken as they are given. */
export async function* goldFormulas(chunks: TextChunks, name: string): AsyncGenerator<Found> {
  let linesBefore = 0;
  for await (const text of wholeParagraphs(chunks)) {
    let gold;
    try {
      gold = readConllu(text);
    } catch (error) {
      if (!(error instanceof ConlluError)) throw error;
      throw new InputError(`${name}, line ${linesBefore + error.line}: ${error.problem}.`);
    }
    const formulas = gold.map(({ latex }) => latex.replace(/\s+/g, ' ').trim());
    yield { formulas, gold, unclosed: 0 };
    linesBefore += text.split('\n').length - 1;
  }
}
