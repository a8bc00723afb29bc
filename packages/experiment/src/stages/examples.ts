import { join, relative, resolve } from 'node:path';
import { InputError } from '@mathlens/core/errors';
import { sha256 } from '@mathlens/core/files';
import type { SeenFormulas, TokenTree } from '@mathlens/corpus';
import { loadVectors, type ModelInfo, type Vectors } from '@mathlens/encoder';
import { writeProbe, type Example, type Probe, type Splits } from '@mathlens/probe';
import { movedModel, pinnedSource } from '../plan/model-location.ts';
import type { ModelRef, StageSettings, StageContext } from '../plan/task.ts';
import { manifestFile } from './files.ts';

/**
 * The vectors of the formulas from the index `from` on. A manifest can come from Nx's cache while
 * the store lacks its shards. They are then made again.
 */
export async function vectorsOf(
  embedded: StageSettings['embed'],
  { layer, from }: { layer: number; from?: number },
  context: StageContext,
): Promise<Vectors[]> {
  const manifest = await manifestFile(embedded, context).read();
  const stored = await loadVectors(manifest, layer, { from });
  if (stored) return stored;
  const { slug, source } = embedded.model;
  const { name } = manifest.model;
  const pinned = pinnedSource(source, manifest.model);
  await context.restoreEmbeddings({ ...embedded, model: { slug, source: pinned } }, layer);
  const remade = await loadVectors(manifest, layer, { from });
  if (remade) return remade;
  throw new InputError(`${name} has changed since it was embedded. Run the experiment again.`);
}

/** The formulas that the model could not read have no vectors. */
export const isReadable = ({ vectors }: Example): boolean => vectors.length > 0;

/** An example for each formula of the sample, readable or not. */
export async function examplesOf(
  model: ModelRef,
  layer: number,
  trees: Splits<Pick<TokenTree, 'heads'>>,
  context: StageContext,
): Promise<Splits> {
  const vectors = await vectorsOf({ model }, { layer }, context);
  let next = 0;
  const examples = (split: keyof Splits): Example[] =>
    trees[split].map(({ heads }) => ({ heads, vectors: vectors[next++]! }));
  return { train: examples('train'), dev: examples('dev'), test: examples('test') };
}

export function readable(examples: Splits, modelName: string): Splits {
  function kept(split: keyof Splits): Example[] {
    const found = examples[split].filter(isReadable);
    if (found.length > 0) return found;
    throw new InputError(
      `${modelName} can read none of the ${split} formulas: they are too long for it, or its tokenizer drops their tokens.`,
    );
  }
  return { train: kept('train'), dev: kept('dev'), test: kept('test') };
}

/** Ties a probe to the formulas that it has seen, which a later run in its folder may replace. */
export const seenDigest = ({ train, dev }: SeenFormulas): string =>
  sha256(JSON.stringify([train, dev].map((split) => split.map(({ tokens }) => tokens))));

/** Writes a probe with all that is needed to apply it. Its model's folders are relative to `out`. */
export function saveProbe(
  path: string,
  probe: Probe,
  about: {
    model: ModelRef;
    info: ModelInfo;
    layer: number;
    trees: SeenFormulas;
    input?: string;
    objective?: string;
  },
  { base, out }: StageContext,
): Promise<void> {
  const source = movedModel(about.model.source, (folder) => relative(out, resolve(base, folder)));
  return writeProbe(join(out, path), probe, {
    model: JSON.stringify(about.info),
    source: JSON.stringify(source),
    layer: String(about.layer),
    trainedOn: seenDigest(about.trees),
    ...(about.input && { input: about.input }),
    ...('pooling' in source && source.pooling && { pooling: source.pooling }),
    ...(about.objective && { objective: about.objective }),
  });
}
