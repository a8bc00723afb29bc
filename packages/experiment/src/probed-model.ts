// Finds the model that a saved probe was trained on, and makes sure that it has not changed.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import type { Arithmetic } from '@mathlens/compute/engines';
import { InputError } from '@mathlens/core/errors';
import type { Progress } from '@mathlens/core/progress';
import {
  modelSource,
  openCheckpoint,
  type Checkpoint,
  type ModelInfo,
  type ModelSource,
} from '@mathlens/encoder/model';
import { locatedModel, movedModel, pinnedSource } from './plan/model-location.ts';
import { outputs } from './plan/outputs.ts';
import { slugOf, stepOfSlug, twinSlug } from './plan/slugs.ts';
import { stageFiles } from './stages/files.ts';

export interface ModelChoice {
  /** One of the results' models, by name, or the folder where the probed model now lies. */
  model?: string;
  /** The folder where the tokenizer that it borrowed now lies. */
  tokenizer?: string;
  /** By default the one that the probe was trained with. */
  arithmetic?: Arithmetic;
}

/** A probe lies at probes/SLUG/layer-N/ in the folder of results. */
export const resultsFolderOf = (file: string): string => resolve(file, '../../../..');
const slugOfProbe = (file: string): string => basename(resolve(file, '../..'));
export const stepOfProbe = (file: string): number | undefined => stepOfSlug(slugOfProbe(file));

/** Whether the user's `given` is this name. What is written as a path is none. */
export const isNamed = (given: string, name: string | undefined): boolean =>
  name !== undefined &&
  (given === name || (!/^[.~/]|\\/.test(given) && slugOf(given) === slugOf(name)));

export function folderNamed(given: string | undefined): string | undefined {
  const source = given === undefined ? undefined : modelSource(given);
  return source && 'folder' in source ? source.folder : undefined;
}

/** Those of these models that a folder holds. */
export async function modelsIn(folder: string, models: ModelInfo[]): Promise<ModelInfo[]> {
  const found: ModelInfo[] = [];
  // A folder's revision leaves its own tokenizer out when it borrows one.
  for (const borrows of [false, true]) {
    const alike = models.filter(({ tokenizer }) => Boolean(tokenizer) === borrows);
    if (alike.length === 0) continue;
    const checkpoint = await openCheckpoint({ folder, ...(borrows && { tokenizer: { folder } }) });
    const { revision } = await checkpoint.info();
    found.push(...alike.filter((model) => model.revision === revision));
  }
  return found;
}

function locate(
  file: string,
  { id, name, origin }: ModelInfo,
  stored: ModelSource | undefined,
  { model }: ModelChoice,
): ModelSource {
  const wasFolder = stored ? 'folder' in stored : origin === 'folder';
  const folder = wasFolder && folderNamed(model);
  // The folder of a training run holds the checkpoint that was probed.
  if (folder && stepOfProbe(file) !== undefined && existsSync(join(folder, name)))
    return { ...stored, folder: join(folder, name) };
  if (folder) return { ...stored, folder };
  const slug = slugOfProbe(file);
  if (
    model !== undefined &&
    ![name, id, slug, slug.split('_step-')[0]].some((own) => isNamed(model, own))
  )
    throw new InputError(`${file} is a probe of ${name}, and not of ${model}.`);
  if (origin === 'hub') return { ...stored, id: id ?? name };
  if (stored && (!('folder' in stored) || existsSync(stored.folder))) return stored;
  throw new InputError(
    `${name}, which ${file} was trained on, cannot be found. Name its folder with --model.`,
  );
}

/** The borrowed tokenizer as it was: at the hub's commit of that time, or in the folder it has now. */
function withLender(source: ModelSource, info: ModelInfo, { tokenizer }: ModelChoice): ModelSource {
  const [lender, recorded] = [source.tokenizer, info.tokenizer];
  if (tokenizer !== undefined) {
    if (lender && 'folder' in lender)
      return { ...source, tokenizer: { folder: resolve(tokenizer) } };
    throw new InputError(
      `${info.name} borrowed no tokenizer from a folder. Leave --tokenizer out.`,
    );
  }
  if (!lender || !recorded) return source;
  if ('id' in lender) return { ...source, tokenizer: { ...lender, revision: recorded.revision } };
  if (existsSync(lender.folder)) return source;
  throw new InputError(
    `${recorded.name}, whose tokenizer ${info.name} borrowed, cannot be found. Name its folder with --tokenizer.`,
  );
}

async function openUnchanged(
  file: string,
  source: ModelSource,
  recorded: ModelInfo,
  progress?: Progress,
): Promise<Checkpoint> {
  const checkpoint = await openCheckpoint(source, progress);
  const { revision, tokenizer } = await checkpoint.info();
  if (revision !== recorded.revision) {
    throw new InputError(
      `${checkpoint.name} is not the model that ${file} was trained on. Its files differ.`,
    );
  }
  if (tokenizer?.revision !== recorded.tokenizer?.revision) {
    throw new InputError(
      `The tokenizer of ${tokenizer?.name ?? checkpoint.name} is not the one that ${file} was trained with. Name a folder with that one in --tokenizer, or probe again.`,
    );
  }
  return checkpoint;
}

/** An untrained twin records only its shape and seed. Its tokenizer is that of this model. */
async function trainedModelOf(file: string): Promise<ModelInfo | undefined> {
  const [out, slug] = [resultsFolderOf(file), slugOfProbe(file).replace(twinSlug(''), '')];
  if (!existsSync(join(out, outputs.embeddings(slug)))) return undefined;
  return (await stageFiles({ out }).embeddings(slug).read()).model;
}

/** The sizes and times of what a model's folders hold. They are quick to read, unlike its hashes. */
function fileStamps(source: ModelSource): string {
  const folders: string[] = [];
  movedModel(source, (folder) => {
    folders.push(folder);
    return folder;
  });
  const paths = folders
    .filter((folder) => statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    .flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)));
  const stats = paths.map((path) => statSync(path, { throwIfNoEntry: false }));
  return JSON.stringify([paths, stats.map((stat) => [stat?.size, stat?.ctimeMs])]);
}

/** `about` is the metadata of the probe in `file`. */
export async function openProbedModel(
  file: string,
  about: Record<string, string>,
  { progress, ...choice }: ModelChoice & { progress?: Progress },
): Promise<Checkpoint> {
  const info = JSON.parse(about.model!) as ModelInfo;
  const stored = about.source
    ? locatedModel(JSON.parse(about.source), resultsFolderOf(file))
    : undefined;
  const trained = stored?.randomWeights === undefined ? undefined : await trainedModelOf(file);
  const located = withLender(locate(file, info, stored, choice), info, choice);
  const arithmetic = choice.arithmetic ?? info.arithmetic;
  const source = { ...pinnedSource(located, trained ?? info), arithmetic };
  if (trained)
    await openUnchanged(file, { ...source, randomWeights: undefined }, trained, progress);
  let checked = fileStamps(source);
  const checkpoint = await openUnchanged(file, source, info, progress);
  const tokenizerFiles = await checkpoint.tokenizerFiles();
  // Files may change while a server runs. It keeps its tokenizer, and checks weights that it reloads.
  return {
    ...checkpoint,
    tokenizerFiles: async () => tokenizerFiles,
    async weights(selection) {
      const stamps = fileStamps(source);
      if (stamps !== checked) await openUnchanged(file, source, info, progress);
      checked = stamps;
      return checkpoint.weights(selection);
    },
  };
}
