// Finds the formulas that a saved probe was trained on.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { SeenFormulas } from '@mathlens/corpus';
import { outputs } from '../plan/outputs.ts';
import { resultsFolderOf } from '../probed-model.ts';
import { seenDigest } from '../stages/examples.ts';
import { stageFiles } from '../stages/files.ts';

/**
 * The train and dev formulas in the probe's folder of results. Nothing if they are not there, or if
 * a later run has replaced them, which a probe of the first release has no `digest` to tell.
 */
export async function seenBy(file: string, digest?: string): Promise<SeenFormulas | undefined> {
  const out = resultsFolderOf(file);
  if (!existsSync(join(out, outputs.trees))) return undefined;
  const trees = await stageFiles({ out }).trees.read();
  return digest === undefined || digest === seenDigest(trees) ? trees : undefined;
}
