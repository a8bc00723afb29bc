import { readFile } from 'node:fs/promises';
import { InputError } from '@mathlens/core/errors';
import { readJson } from '@mathlens/core/stored';
import { z } from 'zod';
import { readSentencePiece } from './sentencepiece.ts';
import type {
  ScoredPiece,
  Step,
  TokenizerDefinition,
  TokenizerSettings,
} from './tokenizer-format.ts';

export type Roles = Record<`${'cls' | 'sep' | 'unk' | 'pad' | 'mask'}_token`, string>;

/** A form of tokenizer that is only a vocabulary. The rest is what Python's class for it adds. */
export interface BareForm {
  files: string[];
  /** The classes that read the files in this way, without `Tokenizer` at their ends. */
  classes: string[];
  roles: Partial<Roles>;
  read(paths: string[], roles: Roles, settings: TokenizerSettings): Promise<TokenizerDefinition>;
}

const bertRoles: Roles = {
  unk_token: '[UNK]',
  sep_token: '[SEP]',
  pad_token: '[PAD]',
  cls_token: '[CLS]',
  mask_token: '[MASK]',
};
const robertaRoles: Roles = {
  unk_token: '<unk>',
  sep_token: '</s>',
  pad_token: '<pad>',
  cls_token: '<s>',
  mask_token: '<mask>',
};

const framing = (type: string, roles: Roles): Step => ({
  type,
  cls: [roles.cls_token],
  sep: [roles.sep_token],
});

/** A line's number is its piece's id, so empty lines count, and only a line feed ends one. */
async function readLines(path: string): Promise<string[]> {
  const text = new TextDecoder().decode(await readFile(path));
  return text.split('\n').map((line) => line.replace(/\p{White_Space}+$/u, ''));
}

async function wordPieces([path]: string[], roles: Roles): Promise<TokenizerDefinition> {
  const lines = (await readLines(path!)).flatMap((piece, id) => (piece ? [[piece, id]] : []));
  const vocab: Record<string, number> = Object.fromEntries(lines);
  const needed = [roles.unk_token, roles.cls_token, roles.sep_token];
  const missing = needed.find((piece) => !Object.hasOwn(vocab, piece));
  if (missing)
    throw new InputError(`${path} lacks ${missing}. It should have one piece a line, in UTF-8.`);
  return {
    normalizer: {
      type: 'BertNormalizer',
      clean_text: true,
      handle_chinese_chars: true,
      lowercase: true,
    },
    pre_tokenizer: { type: 'BertPreTokenizer' },
    post_processor: framing('BertProcessing', roles),
    model: { vocab, unk_token: roles.unk_token, continuing_subword_prefix: '##' },
  };
}

/** The content of `vocab.json` or `added_tokens.json`. */
export async function readIds(path: string): Promise<Record<string, number>> {
  const { data } = z.record(z.string(), z.int().nonnegative()).safeParse(await readJson(path));
  if (!data) throw new InputError(`${path} should give each piece its id, as in {"x": 7}.`);
  return data;
}

async function mpnetPieces(paths: string[], roles: Roles): Promise<TokenizerDefinition> {
  const definition = await wordPieces(paths, roles);
  return { ...definition, post_processor: framing('RobertaProcessing', roles) };
}

async function bytePairs([ids, pairs]: string[]): Promise<TokenizerDefinition> {
  const vocab = await readIds(ids!);
  const merges = (await readLines(pairs!)).filter((line, index) => {
    if (!line || line.startsWith('#version')) return false;
    const parts = line.split(' ');
    if (parts.length === 2 && Object.hasOwn(vocab, parts.join(''))) return true;
    throw new InputError(
      `${pairs}, line ${index + 1}: "${line}" is not two pieces that join to one of vocab.json.`,
    );
  });
  if (merges.length === 0)
    throw new InputError(`${pairs} has no merges. It should have one pair of pieces a line.`);
  return {
    normalizer: null,
    pre_tokenizer: { type: 'ByteLevel', add_prefix_space: false },
    post_processor: null,
    model: { vocab, merges },
  };
}

async function robertaPairs(
  paths: string[],
  roles: Roles,
  settings: TokenizerSettings,
): Promise<TokenizerDefinition> {
  const definition = await bytePairs(paths);
  const { vocab } = definition.model;
  const needed = [roles.cls_token, roles.sep_token, roles.pad_token];
  const missing = needed.find((piece) => !Object.hasOwn(vocab, piece));
  if (missing && !settings.tokenizer_class) {
    throw new InputError(
      `${paths[0]} lacks ${missing}, so it does not look like RoBERTa's. Say whose it is in tokenizer_config.json, as in {"tokenizer_class": "GPT2Tokenizer"}, or with Qwen2Tokenizer.`,
    );
  }
  return { ...definition, post_processor: framing('RobertaProcessing', roles) };
}

const markedWords = ({ add_prefix_space }: TokenizerSettings): Step => ({
  type: 'Sequence',
  pretokenizers: [{ type: 'WhitespaceSplit' }, { type: 'Metaspace', add_prefix_space }],
});

async function albertPieces(
  [path]: string[],
  roles: Roles,
  settings: TokenizerSettings,
): Promise<TokenizerDefinition> {
  const { pieces, characterMap } = await readSentencePiece(path!);
  const normalizers: Step[] = [
    ...['``', "''"].map((quote) => ({ type: 'Replace', pattern: { String: quote }, content: '"' })),
    ...(settings.keep_accents ? [] : [{ type: 'NFKD' }, { type: 'StripAccents' }]),
    ...(settings.do_lower_case === false ? [] : [{ type: 'Lowercase' }]),
    { type: 'Precompiled', precompiled_charsmap: characterMap },
  ];
  // ALBERT never saw a digit and a comma as one piece. Its tokenizer.json has the same penalty.
  const vocab = pieces.map(([piece, score]): ScoredPiece => [
    piece,
    /\d,$/.test(piece) ? score - 100 : score,
  ]);
  return {
    normalizer: { type: 'Sequence', normalizers },
    pre_tokenizer: markedWords(settings),
    post_processor: framing('BertProcessing', roles),
    model: { vocab, unk_id: 1 },
  };
}

async function xlmPieces(
  [path]: string[],
  roles: Roles,
  settings: TokenizerSettings,
): Promise<TokenizerDefinition> {
  const { pieces, characterMap } = await readSentencePiece(path!);
  // The model's ids are fairseq's, which has four special pieces where SentencePiece has three.
  const first = [roles.cls_token, roles.pad_token, roles.sep_token, roles.unk_token];
  const special = (piece: string): ScoredPiece => [piece, 0];
  const vocab = [...first.map(special), ...pieces.slice(3), special(roles.mask_token)];
  return {
    normalizer: { type: 'Precompiled', precompiled_charsmap: characterMap },
    pre_tokenizer: markedWords(settings),
    post_processor: framing('RobertaProcessing', roles),
    model: { vocab, unk_id: 3 },
  };
}

const likeBert = [
  ...['Bert', 'ConvBert', 'DistilBert', 'DPRContextEncoder', 'DPRQuestionEncoder', 'DPRReader'],
  ...['Electra', 'LayoutLM', 'Lxmert', 'MobileBert', 'Realm', 'RetriBert', 'SqueezeBert'],
];

/** Where no class is named, the first form whose files are there is taken. */
export const bareForms: BareForm[] = [
  { files: ['vocab.txt'], classes: likeBert, roles: bertRoles, read: wordPieces },
  {
    files: ['vocab.txt'],
    classes: ['MPNet'],
    roles: { ...robertaRoles, unk_token: '[UNK]' },
    read: mpnetPieces,
  },
  {
    files: ['vocab.json', 'merges.txt'],
    classes: ['Roberta', 'Bart', 'LED', 'Longformer', 'Luke', 'Mvp'],
    roles: robertaRoles,
    read: robertaPairs,
  },
  {
    files: ['vocab.json', 'merges.txt'],
    classes: ['GPT2', 'GPTNeoX', 'Qwen2'],
    roles: {},
    read: bytePairs,
  },
  {
    files: ['spiece.model'],
    classes: ['Albert'],
    roles: { ...bertRoles, unk_token: '<unk>', pad_token: '<pad>' },
    read: albertPieces,
  },
  {
    files: ['sentencepiece.bpe.model'],
    classes: ['XLMRoberta'],
    roles: robertaRoles,
    read: xlmPieces,
  },
];
