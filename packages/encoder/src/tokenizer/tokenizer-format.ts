/** A normalizer or pre-tokenizer in `tokenizer.json`. Each type has a few of these fields. */
export interface Step {
  type: string;
  normalizers?: Step[];
  pretokenizers?: Step[];
  clean_text?: boolean;
  handle_chinese_chars?: boolean;
  strip_accents?: boolean | null;
  lowercase?: boolean;
  precompiled_charsmap?: string | null;
  prepend?: string;
  strip_left?: boolean;
  strip_right?: boolean;
  pattern?: { Regex?: string; String?: string };
  content?: string;
  add_prefix_space?: boolean;
  replacement?: string;
  prepend_scheme?: string;
  split?: boolean;
}

export interface AddedToken {
  id: number;
  content: string;
  special?: boolean;
  /** Whether it is looked for in the normalized text. Special tokens are not, unless they say so. */
  normalized?: boolean;
  lstrip?: boolean;
  rstrip?: boolean;
  single_word?: boolean;
}

export type ScoredPiece = [piece: string, score: number];

/** The content of `tokenizer.json`. Every other form of tokenizer is turned into this one. */
export interface TokenizerDefinition {
  added_tokens?: AddedToken[];
  normalizer: Step | null;
  pre_tokenizer: Step | null;
  post_processor: object | null;
  model: {
    type?: string;
    vocab: Record<string, number> | ScoredPiece[];
    merges?: (string | string[])[];
    unk_token?: string | null;
    unk_id?: number | null;
    continuing_subword_prefix?: string | null;
  };
}

/** The content of `tokenizer_config.json`. */
export interface TokenizerSettings {
  do_lower_case?: boolean;
  keep_accents?: boolean;
  strip_accents?: boolean | null;
  tokenize_chinese_chars?: boolean;
  add_prefix_space?: boolean;
  added_tokens_decoder?: Record<string, Omit<AddedToken, 'id'>>;
  /** Among them the special tokens by role, such as `cls_token`. */
  [other: string]: unknown;
}

export function stepsOf(step: Step | null | undefined): Step[] {
  if (!step) return [];
  const inner = step.normalizers ?? step.pretokenizers;
  return inner ? inner.flatMap(stepsOf) : [step];
}

export function vocabularyOf({ model: { vocab } }: TokenizerDefinition): Map<string, number> {
  return new Map(
    Array.isArray(vocab) ? vocab.map(([piece], id) => [piece, id]) : Object.entries(vocab),
  );
}
