import { existsSync, readdirSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { EngineOptions } from '@mathlens/compute/engines';
import { InputError } from '@mathlens/core/errors';
import type { Progress } from '@mathlens/core/progress';
import { openTensors } from '@mathlens/core/safetensors';
import type { TokenTree } from '@mathlens/corpus';
import {
  modelSource,
  openCheckpoint,
  residentEncoder,
  type ModelInfo,
  type ModelSource,
} from '@mathlens/encoder';
import {
  dependentIn,
  directedTree,
  predictDepths,
  predictDistances,
  readProbe,
  shallowest,
} from '@mathlens/probe';
import { readResults } from '@mathlens/report/results';
import { formulaOf } from './formula-input.ts';
import { locatedModel } from './plan/model-location.ts';
import { outputs } from './plan/outputs.ts';
import { slugOf } from './plan/slugs.ts';

export interface ProbeChoice {
  /** One of the results' models, by name, or the folder where the probed model now lies. */
  model?: string;
  /** By default the best on dev. */
  layer?: number;
  seed?: number;
}

/** The tree that a probe reads out of a model's vectors. */
export interface PredictedTree {
  heads: number[];
  /** For each token, whether the gold tree has the edge to its head, in either direction. */
  right: boolean[];
  /** The n × n squared distances. */
  distances: number[];
}

export interface TreeReader {
  model: ModelInfo;
  layer: number;
  /** Distances give no root. It comes from a depth probe of the same layer, if there is one. */
  root: 'depth probe' | 'gold';
  /** The first call loads the model, which then stays in memory until `release`. */
  read(tree: TokenTree): Promise<PredictedTree>;
  release(): Promise<void>;
}

async function fileInResults(out: string, { model, layer, seed }: ProbeChoice): Promise<string> {
  const { probing } = await readResults(join(out, outputs.results));
  if (!probing) throw new InputError(`The results in ${out} hold no probes.`);
  const { models, seeds } = probing;
  const named = models.find(
    (result) => model !== undefined && slugOf(result.model.name) === slugOf(model),
  );
  const chosen = named ?? (models.length === 1 ? models[0] : undefined);
  if (!chosen) {
    const names = models.map((result) => result.model.name).join(', ');
    throw new InputError(`${out} has probes of ${names}. Choose one with --model.`);
  }
  const layers = chosen.layers.map((result) => result.layer);
  const at = layer ?? chosen.best.uuas?.layer ?? layers[0]!;
  if (!layers.includes(at))
    throw new InputError(
      `${out} has no probe of layer ${at}. Its layers are ${layers.join(', ')}.`,
    );
  if (seed !== undefined && !seeds.includes(seed))
    throw new InputError(`${out} has no probe of seed ${seed}. Its seeds are ${seeds.join(', ')}.`);
  return join(out, outputs.probe(slugOf(chosen.model.name), at, seed ?? seeds[0]!));
}

async function probeFile(path: string, choice: ProbeChoice): Promise<string> {
  if (!existsSync(path)) throw new InputError(`${path} does not exist.`);
  if (!statSync(path).isDirectory()) return path;
  const out = [path, join(path, 'out')].find((folder) => existsSync(join(folder, outputs.results)));
  if (out) return fileInResults(out, choice);
  const wanted = new RegExp(`^seed-${choice.seed ?? '\\d+'}\\.safetensors$`);
  const file = readdirSync(path)
    .sort()
    .find((name) => wanted.test(name));
  if (file) return join(path, file);
  throw new InputError(
    `${path} holds no results.json and no such probe. Name the --out of "mathlens probe".`,
  );
}

function sourceOf(
  file: string,
  about: Record<string, string>,
  { model }: ProbeChoice,
): ModelSource {
  const { id, revision, origin, name } = JSON.parse(about.model!) as ModelInfo;
  const stored = about.source
    ? locatedModel(JSON.parse(about.source), resolve(file, '../../../..'))
    : undefined;
  if (origin === 'hub') return { ...stored, id: id ?? name, revision };
  const given = model === undefined ? undefined : modelSource(model);
  if (origin === 'folder' && given && 'folder' in given) return { ...stored, ...given };
  if (stored && (!('folder' in stored) || existsSync(stored.folder))) return stored;
  throw new InputError(
    `${name}, which ${file} was trained on, cannot be found. Name its folder with --model.`,
  );
}

/** Opens a trained probe with its model. `path` is a folder of results or of a layer's probes, or one probe. */
export async function openTreeReader(
  path: string,
  options: ProbeChoice & EngineOptions & { progress?: Progress } = {},
): Promise<TreeReader> {
  const file = await probeFile(path, options);
  const probe = await readProbe(file);
  const { metadata: about } = await openTensors(file);
  if (!about.model || !about.layer)
    throw new InputError(`${file} does not say which model and layer it was trained on.`);
  if (about.objective === 'depth')
    throw new InputError(
      `${file} is a depth probe, which gives no tree by itself. Name the folder of the results.`,
    );
  const [model, layer] = [JSON.parse(about.model) as ModelInfo, Number(about.layer)];
  if (options.layer !== undefined && options.layer !== layer)
    throw new InputError(
      `${file} is a probe of layer ${layer}, and not of layer ${options.layer}.`,
    );
  const checkpoint = await openCheckpoint(sourceOf(file, about, options), options.progress);
  if ((await checkpoint.info()).revision !== model.revision)
    throw new InputError(
      `${checkpoint.name} is not the model that ${file} was trained on. Its files differ.`,
    );

  const depthFile = join(dirname(file), '../best-layer/depth.safetensors');
  const beside = existsSync(depthFile) ? (await openTensors(depthFile)).metadata : {};
  const fits = ['model', 'layer', 'input', 'pooling'].every((key) => beside[key] === about[key]);
  const depthProbe = fits ? await readProbe(depthFile) : undefined;
  const engine = { engine: options.engine, threads: options.threads };
  const encoder = residentEncoder(checkpoint, engine);

  async function read(tree: TokenTree): Promise<PredictedTree> {
    const layers = await encoder.embed(formulaOf(tree, about.input));
    const examples = [{ heads: tree.heads, vectors: layers[layer]! }];
    const distances = (await predictDistances(probe, examples, engine))[0]!;
    const root = depthProbe
      ? shallowest((await predictDepths(depthProbe, examples, engine))[0]!)
      : tree.heads.indexOf(0);
    const heads = directedTree(distances, root);
    const right = heads.map(
      (head, token) => head === 0 || dependentIn(tree.heads, [token, head - 1]) >= 0,
    );
    return { heads, right, distances: [...distances] };
  }
  return {
    model,
    layer,
    root: depthProbe ? 'depth probe' : 'gold',
    read,
    release: encoder.release,
  };
}
