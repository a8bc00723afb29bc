import { errorMessage, InputError } from '@mathlens/core/errors';
import { addedTokenSplitter, type Piece } from './added-tokens.ts';
import { noUnknownPiece, type Cut } from './cuts.ts';
import { cutterOf } from './models.ts';
import { normalizerChain } from './normalizers.ts';
import { framesOf, type Frames } from './post-processors.ts';
import { preTokenizerChain } from './pre-tokenizers.ts';
import { checkSupported } from './supported-options.ts';
import { keepsSpecialIds } from './tokenizer-classes.ts';
import type { TokenizerFiles } from './tokenizer-files.ts';
import {
  stepsOf,
  vocabularyOf,
  type AddedToken,
  type SpecialPiece,
  type TokenizerDefinition,
  type TokenizerSettings,
} from './tokenizer-format.ts';
import { losesCase, normalizerSteps, preTokenizerSteps } from './tokenizer-steps.ts';
import { originOf, tracked, type Tracked } from './tracked.ts';

export interface Tokenizer extends Frames {
  /** A text's pieces, without the special ones around it. */
  pieces(text: string): Piece[];
  unknown: number | undefined;
  warnings: string[];
}

/** Longer words seldom recur. Where nothing splits a text, all of it is one word. */
const longestCachedWord = 32;

function build(files: TokenizerFiles, name: string): Tokenizer {
  const definition = files.definition as TokenizerDefinition;
  const settings = files.settings as TokenizerSettings;
  checkSupported(definition);
  const ids = vocabularyOf(definition);
  const added = definition.added_tokens ?? [];
  const find = (piece: unknown): number | undefined =>
    added.find(({ content }) => content === piece)?.id ?? ids.get(piece as string);
  function idOf([piece, stated]: SpecialPiece): number {
    const id = keepsSpecialIds(settings) ? (stated ?? find(piece)) : (find(piece) ?? stated);
    if (id === undefined) throw new Error(`its vocabulary lacks ${piece}`);
    return id;
  }
  const unknown = definition.model.unk_id ?? find(definition.model.unk_token);
  function unknownFor(text: string): number {
    if (unknown === undefined) throw noUnknownPiece(name, text);
    return unknown;
  }

  const normalize = normalizerChain(normalizerSteps(files));
  const isNormalized = (token: AddedToken): boolean => token.normalized ?? !token.special;
  const splitRaw = addedTokenSplitter(
    added.filter((token) => !isNormalized(token)),
    settings.split_special_tokens,
  );
  const splitNormalized = addedTokenSplitter(
    added
      .filter(isNormalized)
      .map((token) => ({ ...token, content: normalize(tracked(token.content)).text })),
    settings.split_special_tokens,
  );
  const splitWords = preTokenizerChain(preTokenizerSteps(files));
  const cut = cutterOf(definition.model, { ids, unknownFor });
  const known = new Map<string, Cut[]>();

  function addWords(section: Tracked, pieces: Piece[]): void {
    for (const word of splitWords(section)) {
      let cuts = known.get(word.text);
      if (!cuts) {
        cuts = cut(word.text);
        if (word.text.length <= longestCachedWord) known.set(word.text, cuts);
      }
      for (const { id, start, end } of cuts) pieces.push({ id, span: originOf(word, start, end) });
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
    ...framesOf(stepsOf(definition.post_processor), idOf),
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
