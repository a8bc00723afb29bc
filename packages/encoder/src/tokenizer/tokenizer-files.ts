import { isDeepStrictEqual } from 'node:util';
import { InputError } from '@mathlens/core/errors';
import { readJson } from '@mathlens/core/stored';
import { z } from 'zod';
import type { Pooling } from '../formula.ts';
import type { ModelFiles } from '../hub/model-files.ts';
import { asLoadedBy, plainClass, readsAsUnnamed, tokenizerClass } from './tokenizer-classes.ts';
import {
  vocabularyOf,
  type TokenizerDefinition,
  type TokenizerSettings,
} from './tokenizer-format.ts';
import { bareForms, readIds, type Roles } from './vocabularies.ts';
import {
  tokenSchema,
  asToken,
  specialTokens,
  allAddedTokens,
  startPieceOf,
  maskTokenOf,
  endsTemplate,
  type Unnumbered,
} from './special-tokens.ts';

export interface TokenizerFiles {
  /** In the formats of `tokenizer.json` and `tokenizer_config.json`. */
  definition: unknown;
  settings: unknown;
  /** The id of the `bos_token`, or else of the `eos_token`. */
  startPiece?: number;
  /** The `mask_token`, if the files name one. */
  maskToken?: string;
  /** Only for a decoder, with the start piece that its config.json names. */
  decoder?: { startPiece?: number };
  /** The user's own settings, as in `ModelSource`. */
  repeated?: boolean;
  pooling?: Pooling;
  lowercase?: boolean;
  markers?: readonly [before: string, after: string];
}

const olderFiles = ['special_tokens_map.json', 'added_tokens.json'] as const;

const bareFileNames = [...new Set(bareForms.map(({ files }) => files[0]!))];

const flag = z.boolean().nullish();
const settingsSchema = z.looseObject({
  tokenizer_class: z.string().nullish(),
  do_lower_case: flag,
  keep_accents: flag,
  strip_accents: flag,
  tokenize_chinese_chars: flag,
  add_prefix_space: flag,
  add_bos_token: flag,
  add_eos_token: flag,
  legacy: flag,
  split_special_tokens: flag,
  fix_mistral_regex: z.literal(false, 'it is not supported').nullish(),
  added_tokens_decoder: z.record(z.string().regex(/^\d+$/), tokenSchema).optional(),
});
const configSchema = z.looseObject({ tokenizer_class: z.string().nullish() });
const definitionSchema = z.looseObject({
  added_tokens: z.array(tokenSchema.extend({ id: z.int().nonnegative() })).optional(),
  model: z.looseObject({ vocab: z.custom((vocab) => vocab && typeof vocab === 'object') }),
});

async function readChecked<T>(path: string | undefined, schema: z.ZodType): Promise<T> {
  const content = path ? await readJson(path) : {};
  const [issue] = schema.safeParse(content).error?.issues ?? [];
  if (!issue) return content as T;
  throw new InputError(`${path} cannot be used: ${[...issue.path, issue.message].join(': ')}.`);
}

/** The id of the piece that hides another. Files that name none leave it to their class's default. */
export function maskPieceOf({ definition, maskToken }: TokenizerFiles): number | undefined {
  const { added_tokens: added = [] } = definition as TokenizerDefinition;
  const vocabulary = vocabularyOf(definition as TokenizerDefinition);
  return (maskToken ? [maskToken] : ['[MASK]', '<mask>'])
    .map((text) => added.find(({ content }) => content === text)?.id ?? vocabulary.get(text))
    .find((id) => id !== undefined);
}

async function findAll(files: ModelFiles, names: string[]): Promise<string[] | undefined> {
  const paths: string[] = [];
  for (const name of names) {
    const path = await files.find(name);
    if (!path) return undefined;
    paths.push(path);
  }
  return paths;
}

/** The tokenizer, from whichever files a model has, and the names of the files that affect it. */
async function assemble(
  files: ModelFiles,
): Promise<(TokenizerFiles & { used: string[] }) | undefined> {
  const stated = await readChecked<TokenizerSettings>(
    await files.find('tokenizer_config.json'),
    settingsSchema,
  );
  // As in Python, a configuration that lists the added tokens replaces the two older files.
  const older = stated.added_tokens_decoder ? [] : olderFiles;
  const [rolesPath, idsPath] = [
    older[0] && (await files.find(older[0])),
    older[1] && (await files.find(older[1])),
  ];
  const roleSettings = await readChecked<TokenizerSettings>(rolesPath, settingsSchema);
  const settings = { ...stated, ...roleSettings };
  // Python counts the roles of both files as special here, but only the configuration's list.
  const { additional_special_tokens } = stated;
  const special = new Set(
    specialTokens({ ...settings, additional_special_tokens }).map(({ content }) => content),
  );
  const listed = Object.entries(idsPath ? await readIds(idsPath) : {}).map(([content, id]) => ({
    content,
    id,
    special: special.has(content),
  }));

  const whole = await files.find('tokenizer.json');
  const config = await readChecked<object>(await files.find('config.json'), configSchema);
  const className = tokenizerClass(stated, config);
  // It counts towards a folder's revision only where it changes how the files are read.
  const decides = className !== tokenizerClass(stated, {}) && !readsAsUnnamed(className);
  const configFile = decides ? ['config.json'] : [];
  if (whole) {
    const inFile = await readChecked<TokenizerDefinition>(whole, definitionSchema);
    const { definition, settings: loaded } = asLoadedBy(className, inFile, stated);
    const all = { ...loaded, ...roleSettings };
    const added_tokens = allAddedTokens(definition, all, listed);
    // The older files count towards a folder's revision only where they add to tokenizer.json.
    const matter =
      (rolesPath || idsPath) &&
      !isDeepStrictEqual(added_tokens, allAddedTokens(definition, loaded));
    const used = [
      'tokenizer.json',
      'tokenizer_config.json',
      ...(matter ? older : []),
      ...configFile,
    ];
    const startPiece = startPieceOf(all, added_tokens);
    return {
      definition: { ...definition, added_tokens },
      settings: loaded,
      startPiece,
      maskToken: maskTokenOf(all),
      used,
    };
  }
  const anyForm = !className || className === plainClass;
  for (const form of bareForms) {
    if (!anyForm && !form.classes.some((name) => `${name}Tokenizer` === className)) continue;
    const paths = await findAll(files, form.files);
    if (!paths) continue;
    const named = Object.entries(form.roles).map(([role, usual]): [string, Unnumbered] => [
      role,
      asToken(settings[role])[0] ?? { content: usual },
    ]);
    const roles = Object.fromEntries(named.map(([role, { content }]) => [role, content])) as Roles;
    const bare = await form.read(paths, roles, stated);
    const { definition, settings: loaded } = asLoadedBy(
      anyForm ? undefined : className,
      bare,
      stated,
    );
    const all = { ...loaded, ...roleSettings, ...Object.fromEntries(named) };
    const added_tokens = allAddedTokens(definition, all, listed);
    const post_processor = definition.post_processor ?? endsTemplate(all, added_tokens);
    const used = [...form.files, 'tokenizer_config.json', ...older, ...configFile];
    const startPiece = startPieceOf(all, added_tokens);
    return {
      definition: { ...definition, added_tokens, post_processor },
      settings: loaded,
      startPiece,
      maskToken: maskTokenOf(all),
      used,
    };
  }
  for (const name of anyForm ? ['tokenizer.model'] : ['tokenizer.model', ...bareFileNames]) {
    if (!(await files.find(name))) continue;
    throw new InputError(
      `${files.name} has no tokenizer.json, and ${name} alone is not supported${anyForm ? '' : ` for ${className}`}. Write one in Python with AutoTokenizer.from_pretrained(MODEL).save_pretrained(FOLDER), and name that folder in the tokenizer setting (--tokenizer).`,
    );
  }
  return undefined;
}

export const tokenizerFileNames = async (files: ModelFiles): Promise<string[]> =>
  (await assemble(files))?.used ?? [];

export async function readTokenizerFiles(files: ModelFiles): Promise<TokenizerFiles> {
  const found = await assemble(files);
  if (found) {
    const { definition, settings, startPiece, maskToken } = found;
    return { definition, settings, startPiece, maskToken };
  }
  const forms = ['tokenizer.json', ...new Set(bareForms.map((form) => form.files.join(' with ')))];
  throw files.lacks(
    `tokenizer: no ${forms.join(', ')}. Name the model whose tokenizer it uses in the tokenizer setting (--tokenizer).`,
  );
}
