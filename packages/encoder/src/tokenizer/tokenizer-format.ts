/** What becomes of the delimiters at which a text is split. */
export const behaviors = [
  'Removed',
  'Isolated',
  'MergedWithPrevious',
  'MergedWithNext',
  'Contiguous',
] as const;
export type Behavior = (typeof behaviors)[number];

export type SpecialPiece = [piece: string, id?: number];

/** The place of a text, or of a special token, in a post-processor's template. */
export type TemplateItem = Partial<Record<'Sequence' | 'SpecialToken', { id: string }>>;

/** A normalizer, pre-tokenizer or post-processor. Each type has a few of these fields. */
export interface Step {
  type: string;
  normalizers?: Step[];
  pretokenizers?: Step[];
  processors?: Step[];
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
  use_regex?: boolean;
  behavior?: Behavior;
  invert?: boolean;
  individual_digits?: boolean;
  delimiter?: string;
  length?: number;
  cls?: SpecialPiece;
  sep?: SpecialPiece;
  single?: TemplateItem[];
  pair?: TemplateItem[];
  special_tokens?: Record<string, { ids: number[]; tokens: string[] }>;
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

export interface TokenizerModel {
  type?: string;
  vocab: Record<string, number> | ScoredPiece[];
  merges?: (string | string[])[];
  unk_token?: string | null;
  unk_id?: number | null;
  continuing_subword_prefix?: string | null;
  end_of_word_suffix?: string | null;
  dropout?: number | null;
  fuse_unk?: boolean;
  byte_fallback?: boolean;
  ignore_merges?: boolean;
}

/** The content of `tokenizer.json`. Every other form of tokenizer is turned into this one. */
export interface TokenizerDefinition {
  added_tokens?: AddedToken[];
  normalizer: Step | null;
  pre_tokenizer: Step | null;
  post_processor: Step | null;
  model: TokenizerModel;
}

/** The content of `tokenizer_config.json`. */
export interface TokenizerSettings {
  tokenizer_class?: string | null;
  do_lower_case?: boolean;
  keep_accents?: boolean;
  strip_accents?: boolean | null;
  tokenize_chinese_chars?: boolean;
  add_prefix_space?: boolean;
  legacy?: boolean;
  split_special_tokens?: boolean;
  added_tokens_decoder?: Record<string, Omit<AddedToken, 'id'>>;
  /** Among them the special tokens by role, such as `cls_token`. */
  [other: string]: unknown;
}

export function stepsOf(step: Step | null | undefined): Step[] {
  if (!step) return [];
  const inner = step.normalizers ?? step.pretokenizers ?? step.processors;
  return inner ? inner.flatMap(stepsOf) : [step];
}

/** Older files do not name their kind of model. */
export function modelType(model: TokenizerModel): string {
  if (model.type) return model.type;
  if (Array.isArray(model.vocab)) return 'Unigram';
  if (model.merges) return 'BPE';
  return 'continuing_subword_prefix' in model ? 'WordPiece' : 'WordLevel';
}

export function vocabularyOf({ model: { vocab } }: TokenizerDefinition): Map<string, number> {
  return new Map(
    Array.isArray(vocab) ? vocab.map(([piece], id) => [piece, id]) : Object.entries(vocab),
  );
}
