// Every type and option of `tokenizer.json` that is followed. Any other is refused by name, since
// to pass over it would give wrong pieces in silence.
import { z } from 'zod';
import { behaviors, modelType, stepsOf, type TokenizerDefinition } from './tokenizer-format.ts';

type Options = Record<string, z.ZodType>;

const flag = z.boolean().optional();
const text = z.string().nullish();
const count = z.int().nonnegative();
/** An option that has no bearing on the pieces, or that is checked where it is read. */
const anything = z.unknown().optional();
const pattern = z.union([
  z.strictObject({ Regex: z.string() }),
  z.strictObject({ String: z.string() }),
]);
const behavior = z.enum(behaviors);
const byteLevel = { add_prefix_space: flag, trim_offsets: flag, use_regex: flag };

const normalizers: Record<string, Options> = {
  BertNormalizer: {
    clean_text: flag,
    handle_chinese_chars: flag,
    strip_accents: z.boolean().nullish(),
    lowercase: flag,
  },
  ByteLevel: {},
  Lowercase: {},
  NFC: {},
  NFD: {},
  NFKC: {},
  NFKD: {},
  Nmt: {},
  Precompiled: { precompiled_charsmap: text },
  Prepend: { prepend: z.string() },
  Replace: { pattern, content: z.string() },
  Strip: { strip_left: flag, strip_right: flag },
  StripAccents: {},
};

const preTokenizers: Record<string, Options> = {
  BertPreTokenizer: {},
  ByteLevel: byteLevel,
  CharDelimiterSplit: { delimiter: z.string().min(1) },
  Digits: { individual_digits: flag },
  FixedLength: { length: z.int().positive().optional() },
  Metaspace: {
    replacement: z
      .string()
      .regex(/^[^\ud800-\udfff]$/, 'expected one character below U+10000')
      .optional(),
    str_rep: anything,
    add_prefix_space: z.boolean().nullish(),
    prepend_scheme: z.enum(['always', 'first', 'never']).optional(),
    split: z.boolean().nullish(),
  },
  Punctuation: { behavior: behavior.optional() },
  Split: { pattern, behavior, invert: flag },
  Whitespace: {},
  WhitespaceSplit: {},
};

const models: Record<string, Options> = {
  BPE: {
    vocab: z.custom((vocab) => !Array.isArray(vocab), 'expected an id for each piece'),
    merges: z.custom(Array.isArray, 'expected a list'),
    dropout: z.number().nullish(),
    unk_token: text,
    continuing_subword_prefix: text,
    end_of_word_suffix: text,
    fuse_unk: z.boolean().nullish(),
    byte_fallback: z.boolean().nullish(),
    ignore_merges: z.boolean().nullish(),
  },
  Unigram: {
    vocab: z.custom(Array.isArray, 'expected a list'),
    unk_id: count.nullish(),
    byte_fallback: flag,
  },
  WordLevel: { vocab: anything, unk_token: text },
  WordPiece: {
    vocab: anything,
    unk_token: text,
    continuing_subword_prefix: text,
    max_input_chars_per_word: count.optional(),
  },
};

const specialPiece = z.tuple([z.string(), count.optional()]);
const templateItem = z.object({ id: z.string() });
const template = z.array(
  z.union([
    z.strictObject({ Sequence: templateItem }),
    z.strictObject({ SpecialToken: templateItem }),
  ]),
);
const postProcessors: Record<string, Options> = {
  BertProcessing: { cls: specialPiece, sep: specialPiece },
  ByteLevel: byteLevel,
  RobertaProcessing: {
    cls: specialPiece,
    sep: specialPiece,
    trim_offsets: flag,
    add_prefix_space: flag,
  },
  TemplateProcessing: {
    single: template,
    pair: template,
    special_tokens: z.record(
      z.string(),
      z.object({ ids: z.array(count), tokens: z.array(z.string()) }),
    ),
  },
};

const addedToken: Options = {
  id: count,
  content: z.string(),
  special: flag,
  normalized: z.boolean().nullish(),
  lstrip: flag,
  rstrip: flag,
  single_word: flag,
  __type: anything,
};

/** `transformers` switches truncation and padding off unless a call asks for them. */
const parts = [
  ...['added_tokens', 'normalizer', 'pre_tokenizer', 'model', 'post_processor'],
  ...['version', 'decoder', 'truncation', 'padding'],
];

function checkOptions(name: string, given: object, options: Options): void {
  const unknown = Object.keys(given).find((key) => !Object.hasOwn(options, key));
  if (unknown) throw new Error(`the option ${unknown} of its ${name} is not supported`);
  for (const [key, schema] of Object.entries(options)) {
    const { error } = schema.safeParse((given as Record<string, unknown>)[key]);
    if (error) throw new Error(`the ${key} of its ${name} is wrong (${error.issues[0]!.message})`);
  }
}

function checkStep(
  kind: string,
  { type, ...given }: { type: string },
  types: Record<string, Options>,
): void {
  if (!Object.hasOwn(types, type)) throw new Error(`its ${kind} ${type} is not supported`);
  checkOptions(`${kind} ${type}`, given, types[type]!);
}

export function checkSupported(definition: TokenizerDefinition): void {
  const { normalizer, pre_tokenizer, model, post_processor, added_tokens = [] } = definition;
  const unknown = Object.keys(definition).find((key) => !parts.includes(key));
  if (unknown) throw new Error(`the part ${unknown} of its tokenizer.json is not supported`);
  for (const step of stepsOf(normalizer)) checkStep('normalizer', step, normalizers);
  for (const step of stepsOf(pre_tokenizer)) checkStep('pre-tokenizer', step, preTokenizers);
  checkStep('model', { ...model, type: modelType(model) }, models);
  for (const step of stepsOf(post_processor)) checkStep('post-processor', step, postProcessors);
  for (const token of added_tokens) checkOptions(`added token ${token.content}`, token, addedToken);
}
