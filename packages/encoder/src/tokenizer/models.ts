// The four kinds of model that cut a word into pieces.
import { bytePairCutter } from './byte-pairs.ts';
import type { Cutter, Vocabulary } from './cuts.ts';
import { wordPieceSplitter } from './library.ts';
import { modelType, type TokenizerModel } from './tokenizer-format.ts';
import { unigramCutter } from './unigram.ts';

function wordPieceCutter(model: TokenizerModel, { ids, unknownFor }: Vocabulary): Cutter {
  const prefix = model.continuing_subword_prefix ?? '##';
  const split = wordPieceSplitter({ ...model, continuing_subword_prefix: prefix });
  return (word) => {
    const pieces = split(word);
    let end = 0;
    return pieces.map((piece, at) => {
      const start = end;
      end = pieces.length === 1 ? word.length : start + piece.length - (at ? prefix.length : 0);
      return { id: ids.get(piece) ?? unknownFor(word), start, end };
    });
  };
}

function wordLevelCutter({ ids, unknownFor }: Vocabulary): Cutter {
  return (word) => [{ id: ids.get(word) ?? unknownFor(word), start: 0, end: word.length }];
}

export function cutterOf(model: TokenizerModel, vocabulary: Vocabulary): Cutter {
  switch (modelType(model)) {
    case 'BPE':
      return bytePairCutter(model, vocabulary);
    case 'Unigram':
      return unigramCutter(model, vocabulary);
    case 'WordPiece':
      return wordPieceCutter(model, vocabulary);
    case 'WordLevel':
      return wordLevelCutter(vocabulary);
    default:
      throw new Error(`its model ${model.type} is not supported`);
  }
}
