import { errorMessage, InputError } from '@mathlens/core/errors';
import { PreTrainedTokenizer } from '@xenova/transformers';
import { addedTokenSplitter, type Piece } from './added-tokens.ts';
import type { Span } from '../formula.ts';
import { normalizerChain } from './normalizers.ts';
import type { TokenizerFiles } from './tokenizer-files.ts';
import {
  vocabularyOf,
  type AddedToken,
  type Step,
  type TokenizerDefinition,
} from './tokenizer-format.ts';
import { losesCase, normalizerSteps, preTokenizerSteps } from './tokenizer-steps.ts';
import { originOf, prefixed, sliced, tracked, type Tracked } from './tracked.ts';
import { unigramCutter, type Cuts } from './unigram.ts';

export interface Tokenizer {
  /** A text's pieces, without the special ones around it. */
  pieces(text: string): Piece[];
  /** The special pieces before and after one text. */
  single: [before: number[], after: number[]];
  /** The special pieces before, between and after two texts. */
  pair: [before: number[], between: number[], after: number[]];
  unknown: number | undefined;
  warnings: string[];
}

/** The parts of the library's tokenizer. They are run one by one, to keep track of offsets. */
interface Library {
  pre_tokenizer: { tokenizers: { pre_tokenize_text(text: string): string[] }[] };
  model: { encode(words: string[]): string[]; bpe?(word: string): string[] };
  post_processor: ((first: string[], second?: string[]) => { tokens: string[] }) | null;
}

type Splitter = (input: Tracked) => Tracked[];

function metaspace({ replacement = '▁', ...step }: Step): Splitter {
  const scheme = step.add_prefix_space === false ? 'never' : (step.prepend_scheme ?? 'always');
  return ({ text, origins }) => {
    const marked = { text: text.replaceAll(' ', replacement), origins };
    const wanted = scheme === 'always' || (scheme === 'first' && origins[0]?.[0] === 0);
    const whole =
      wanted && !marked.text.startsWith(replacement) ? prefixed(replacement, marked) : marked;
    if (step.split === false) return [whole];
    const words: Tracked[] = [];
    for (let start = 0, end = 0; end >= 0; start = end) {
      end = whole.text.indexOf(replacement, start + 1);
      words.push(sliced(whole, start, end < 0 ? undefined : end));
    }
    return words;
  };
}

/** A byte-level word has one character for each byte of the text. */
function byteOrigins({ text, origins }: Tracked): Span[] {
  if (Buffer.byteLength(text) === text.length) return origins;
  return [...text.matchAll(/./gsu)].flatMap(({ 0: character, index }) =>
    new Array<Span>(Buffer.byteLength(character)).fill(origins[index]!),
  );
}

function splitterOf(step: Step, split: (text: string) => string[]): Splitter {
  if (step.type === 'Metaspace') return metaspace(step);
  const bytewise = step.type === 'ByteLevel';
  return (given) => {
    const input = step.add_prefix_space && given.text[0] !== ' ' ? prefixed(' ', given) : given;
    const origins = bytewise ? byteOrigins(input) : input.origins;
    let end = 0;
    return split(input.text).map((text) => {
      const start = bytewise ? end : input.text.indexOf(text, end);
      end = start + text.length;
      return { text, origins: origins.slice(start, end) };
    });
  };
}

function libraryParts(definition: TokenizerDefinition, pretokenizers: Step[]): Library {
  const merges = definition.model.merges?.map((merge) =>
    Array.isArray(merge) ? merge.join(' ') : merge,
  );
  // Older files do not name their kind of model.
  const model = Array.isArray(definition.model.vocab)
    ? { vocab: {} }
    : { type: merges ? 'BPE' : 'WordPiece', ...definition.model, merges };
  const parts = {
    added_tokens: [],
    normalizer: null,
    pre_tokenizer: { type: 'Sequence', pretokenizers },
    model,
    post_processor: definition.post_processor ?? null,
    decoder: null,
  };
  return new PreTrainedTokenizer(parts, {}) as unknown as Library;
}

function cutterOf(
  { model }: TokenizerDefinition,
  library: Library,
  ids: ReadonlyMap<string, number>,
  unknown: number | undefined,
): (word: string) => Cuts {
  if (Array.isArray(model.vocab)) return unigramCutter(model.vocab, ids, unknown);
  const prefix = model.continuing_subword_prefix?.length ?? 0;
  return (word) => {
    const pieces = library.model.bpe?.(word) ?? library.model.encode([word]);
    // WordPiece gives a single unknown piece for a word that it cannot cut.
    return pieces.map((piece, at) => ({
      id: ids.get(piece) ?? unknown,
      length: pieces.length === 1 ? word.length : piece.length - (at ? prefix : 0),
    }));
  };
}

/** The runs of special pieces that the post-processor puts around so many texts. */
function frame(library: Library, texts: 1 | 2, idOf: (piece: string) => number): number[][] {
  const [first, second] = [[''], texts === 2 ? [''] : undefined];
  const framed = library.post_processor?.(first, second).tokens ?? [...first, ...(second ?? [])];
  const runs: number[][] = [[]];
  for (const piece of framed) {
    if (piece) runs.at(-1)!.push(idOf(piece));
    else runs.push([]);
  }
  return runs;
}

function build(files: TokenizerFiles, name: string): Tokenizer {
  const definition = files.definition as TokenizerDefinition;
  const steps = preTokenizerSteps(files);
  const library = libraryParts(definition, steps);
  const ids = vocabularyOf(definition);
  const added = definition.added_tokens ?? [];
  const find = (piece: unknown): number | undefined =>
    added.find(({ content }) => content === piece)?.id ?? ids.get(piece as string);
  function idOf(piece: string): number {
    const id = find(piece);
    if (id === undefined) throw new Error(`its vocabulary lacks ${piece}`);
    return id;
  }
  const unknown = definition.model.unk_id ?? find(definition.model.unk_token);

  const normalize = normalizerChain(normalizerSteps(files));
  const isNormalized = (token: AddedToken): boolean => token.normalized ?? !token.special;
  const splitRaw = addedTokenSplitter(added.filter((token) => !isNormalized(token)));
  const splitNormalized = addedTokenSplitter(
    added
      .filter(isNormalized)
      .map((token) => ({ ...token, content: normalize(tracked(token.content)).text })),
  );
  const splitters = library.pre_tokenizer.tokenizers.map((part, at) =>
    splitterOf(steps[at]!, (text) => part.pre_tokenize_text(text)),
  );
  const cut = cutterOf(definition, library, ids, unknown);
  const known = new Map<string, Cuts>();

  function addWords(section: Tracked, pieces: Piece[]): void {
    for (const word of splitters.reduce((words, split) => words.flatMap(split), [section])) {
      if (!known.has(word.text)) known.set(word.text, cut(word.text));
      let at = 0;
      for (const { id, length } of known.get(word.text)!) {
        if (id !== undefined) pieces.push({ id, span: originOf(word, at, at + length) });
        at += length;
      }
    }
  }

  return {
    pieces(text) {
      const pieces: Piece[] = [];
      for (const part of splitRaw(tracked(text))) {
        for (const section of 'id' in part ? [part] : splitNormalized(normalize(part))) {
          if ('id' in section) pieces.push(section);
          else addWords(section, pieces);
        }
      }
      return pieces;
    },
    single: frame(library, 1, idOf) as Tokenizer['single'],
    pair: frame(library, 2, idOf) as Tokenizer['pair'],
    unknown,
    warnings: losesCase(files, ids.keys())
      ? [
          `${name} has a cased vocabulary, but its tokenizer lowercases, as it does in Python, so X and x are read alike. Set lowercase to false to keep the case, or to true if this is meant.`,
        ]
      : [],
  };
}

export function loadTokenizer(files: TokenizerFiles, model: string): Tokenizer {
  try {
    return build(files, model);
  } catch (error) {
    throw new InputError(`The tokenizer of ${model} cannot be used: ${errorMessage(error)}.`);
  }
}
