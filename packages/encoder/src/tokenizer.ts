import { errorMessage, InputError } from '@mathlens/compute/errors';
import { PreTrainedTokenizer } from '@xenova/transformers';
import type { TokenizerFiles } from './model.ts';

/** A formula as the model reads it. */
export interface Pieces {
  ids: number[];
  /** For each piece, the index of the token that it is part of, or −1 for a special piece. */
  owners: number[];
}

export type Aligner = (tokens: readonly string[]) => Pieces;

interface Definition {
  added_tokens?: { content: string }[];
  normalizer: { type: string } | null;
  pre_tokenizer: { type: string } | null;
  model: { merges?: (string | string[])[] };
}

interface Settings {
  do_lower_case?: boolean;
  strip_accents?: boolean | null;
  tokenize_chinese_chars?: boolean;
  add_prefix_space?: boolean;
}

/** As in Python, what `tokenizer_config.json` says overrules `tokenizer.json`. */
function overruled<T extends { type: string } | null>(step: T, type: string, options: object): T {
  const stated = Object.entries(options).filter(
    ([, value]) => value !== undefined && value !== null,
  );
  return step?.type === type ? { ...step, ...Object.fromEntries(stated) } : step;
}

function build(files: TokenizerFiles): PreTrainedTokenizer {
  const [definition, settings] = [files.definition as Definition, files.settings as Settings];
  const merges = definition.model.merges?.map((merge) =>
    Array.isArray(merge) ? merge.join(' ') : merge,
  );
  const tokenizer = new PreTrainedTokenizer(
    {
      ...definition,
      // The library takes the first added token that matches, and Python the longest.
      added_tokens: [...(definition.added_tokens ?? [])].sort(
        (a, b) => b.content.length - a.content.length,
      ),
      normalizer: overruled(definition.normalizer, 'BertNormalizer', {
        lowercase: settings.do_lower_case,
        strip_accents: settings.strip_accents,
        handle_chinese_chars: settings.tokenize_chinese_chars,
      }),
      pre_tokenizer: overruled(definition.pre_tokenizer, 'ByteLevel', {
        add_prefix_space: settings.add_prefix_space,
      }),
      // Older files do not name their kind of model.
      model: { type: merges ? 'BPE' : 'WordPiece', ...definition.model, merges },
      decoder: null,
    },
    {},
  );
  if (definition.normalizer?.type === 'BertNormalizer') {
    // The library's own leaves the marks outside U+0300 to U+036F, such as a vector's arrow.
    const stripAccents = (text: string): string => text.normalize('NFD').replace(/\p{Mn}/gu, '');
    Object.assign(tokenizer.normalizer, { stripAccents });
  }
  return tokenizer;
}

export function loadTokenizer(files: TokenizerFiles, model: string): PreTrainedTokenizer {
  try {
    return build(files);
  } catch (error) {
    throw new InputError(`The tokenizer.json of ${model} cannot be used: ${errorMessage(error)}.`);
  }
}

/**
 * The model reads a formula's tokens joined by spaces. The tokenizer gives no offsets, so each
 * token is also encoded alone, and those pieces in a row must be exactly the pieces of the whole.
 */
export function pieceAligner(files: TokenizerFiles, model: string): Aligner {
  const tokenizer = loadTokenizer(files, model);
  const known = new Map<string, number[]>();
  function bare(text: string): number[] {
    const ids = known.get(text) ?? tokenizer.encode(text, null, { add_special_tokens: false });
    known.set(text, ids);
    return ids;
  }
  const framed = tokenizer.encode('x');
  const opening = framed.indexOf(bare('x')[0]!);
  const [before, after] = [framed.slice(0, opening), framed.slice(opening + bare('x').length)];

  return (tokens) => {
    const text = tokens.join(' ');
    const groups = tokens.map((token, index) => bare(index ? ` ${token}` : token));
    const lost = groups.findIndex((group) => group.length === 0);
    if (lost >= 0) {
      throw new InputError(
        `The tokenizer of ${model} drops ${JSON.stringify(tokens[lost])} from the formula "${text}", so that token would have no vector.`,
      );
    }
    const ids = [...before, ...groups.flat(), ...after];
    if (ids.join() !== tokenizer.encode(text).join()) {
      throw new InputError(
        `The tokenizer of ${model} makes pieces that reach across the tokens of "${text}", so they cannot be aligned.`,
      );
    }
    const owners = groups.flatMap((group, index) => group.map(() => index));
    return { ids, owners: [...before.map(() => -1), ...owners, ...after.map(() => -1)] };
  };
}
