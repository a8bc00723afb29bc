import { readJson } from '@mathlens/compute/stored';
import type { ModelFiles } from './model-files.ts';

export interface TokenizerFiles {
  /** The contents of `tokenizer.json` and `tokenizer_config.json`. */
  definition: unknown;
  settings: unknown;
  /** The user's own settings, as in `ModelSource`. */
  lowercase?: boolean;
  markers?: readonly [before: string, after: string];
}

export const tokenizerFileNames = async (files: ModelFiles): Promise<string[]> =>
  ['tokenizer.json', 'tokenizer_config.json'].filter(files.atHand);

export async function readTokenizerFiles(files: ModelFiles): Promise<TokenizerFiles> {
  const settings = await files.find('tokenizer_config.json');
  const path = await files.find('tokenizer.json');
  if (!path) throw files.lacks('tokenizer. Name one with the tokenizer setting.');
  return { definition: await readJson(path), settings: settings ? await readJson(settings) : {} };
}
