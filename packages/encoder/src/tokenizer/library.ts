// The jobs that `@xenova/transformers` does as Python does. Its other steps differ from Python's,
// and its whole tokenizer gives no offsets.
import { PreTrainedTokenizer } from '@xenova/transformers';

interface Parts {
  pre_tokenizer: { pre_tokenize_text(text: string): string[] };
  model: { encode(words: string[]): string[] };
}

const noSteps = { added_tokens: [], normalizer: null, post_processor: null, decoder: null };

const partsOf = (pre_tokenizer: object | null, model: object): Parts =>
  new PreTrainedTokenizer({ ...noSteps, pre_tokenizer, model }, {}) as unknown as Parts;

/** Writes each byte of a text as one printable character, as GPT-2 does. */
export function byteSpeller(): (text: string) => string {
  const { pre_tokenizer } = partsOf({ type: 'ByteLevel', use_regex: false }, { vocab: {} });
  return (text) => pre_tokenizer.pre_tokenize_text(text)[0]!;
}

/** A word's pieces by WordPiece. A word that cannot be cut gives only the model's `unk_token`. */
export function wordPieceSplitter(model: object): (word: string) => string[] {
  const parts = partsOf(null, { ...model, type: 'WordPiece' });
  return (word) => parts.model.encode([word]);
}
