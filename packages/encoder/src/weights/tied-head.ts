// A language-model head may share its matrix with the embeddings, which is then saved under either name.
import { readJson } from '@mathlens/core/stored';
import type { EncoderConfig } from '../architectures/config.ts';
import { familyOf } from '../architectures/lookup.ts';
import type { ModelFiles } from '../hub/model-files.ts';

/** The names of a head that may stand in for the table of pieces. None unless the two are tied. */
export async function tiedHeads(files: ModelFiles, config: EncoderConfig): Promise<string[]> {
  const { head } = familyOf(config);
  const path = (await files.find('config.json'))!;
  const { tie_word_embeddings: stated } = (await readJson(path)) as Record<string, unknown>;
  return head && (stated ?? head.tied) ? head.matrices : [];
}
