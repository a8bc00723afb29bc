import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { EngineOptions } from '@mathlens/compute/engines';
import { InputError } from '@mathlens/core/errors';
import type { Progress } from '@mathlens/core/progress';
import { openTensors } from '@mathlens/core/safetensors';
import type { TokenTree } from '@mathlens/corpus';
import { residentEncoder, type Checkpoint, type ModelInfo } from '@mathlens/encoder';
import { savedSteps } from '@mathlens/encoder/model';
import {
  dependentIn,
  directedTree,
  predictDepths,
  predictDistances,
  readProbe,
  shallowest,
  type Probe,
} from '@mathlens/probe';
import { readResults, type ModelResult } from '@mathlens/report/results';
import { stepsOf } from '@mathlens/report/steps';
import { formulaOf } from './formula-input.ts';
import { outputs } from './plan/outputs.ts';
import { slugOf, stepSlug } from './plan/slugs.ts';
import {
  folderNamed,
  isNamed,
  modelsIn,
  openProbedModel,
  stepOfProbe,
  type ModelChoice,
} from './probed-model.ts';

export interface ProbeChoice extends ModelChoice {
  /** One of a training run's. By default the last. */
  step?: number;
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
  /** If the model is one step of a training run. */
  step?: number;
  layer: number;
  /** Distances give no root. It comes from a depth probe of the same layer, if there is one. */
  root: 'depth probe' | 'gold';
  /** The first call loads the model, which then stays in memory until `release`. */
  read(tree: TokenTree): Promise<PredictedTree>;
  release(): Promise<void>;
}

async function chosenModel(
  out: string,
  models: ModelResult['model'][],
  given?: string,
): Promise<ModelInfo> {
  let fitting = models;
  if (given !== undefined) {
    fitting = models.filter(({ name }) => isNamed(given, name));
    if (fitting.length === 0) fitting = models.filter(({ id }) => id === given);
  }
  const folder = folderNamed(given);
  if (fitting.length === 0 && folder) {
    fitting = models.filter(({ origin }) => origin === 'folder');
    const runs = fitting.filter(({ step }) => step !== undefined);
    if (runs.length > 0 && savedSteps(folder).length > 0) fitting = runs;
    // A single one is compared with the folder when it is opened.
    else if (fitting.length > 1) fitting = await modelsIn(folder, fitting);
    if (fitting.length > 1) fitting = fitting.filter(({ name }) => isNamed(basename(folder), name));
  }
  if (fitting.length === 1) return fitting[0]!;
  const names = models.map(({ name }) => name).join(', ');
  const wrong = given === undefined ? '' : `, and ${given} is not exactly one of them`;
  throw new InputError(`${out} has probes of ${names}${wrong}. Choose one with --model.`);
}

function atStep(result: ModelResult, step: number | undefined): ModelResult {
  const steps = stepsOf(result);
  const found = step === undefined ? result : steps.find(({ model }) => model.step === step);
  if (found) return found;
  const known = steps.flatMap(({ model }) => model.step ?? []).join(', ');
  throw new InputError(
    `${result.model.name} has no step ${step}. ${known ? `Its steps are ${known}.` : 'It is no training run.'}`,
  );
}

async function fileInResults(
  out: string,
  { model, step, layer, seed }: ProbeChoice,
): Promise<string> {
  const { probing } = await readResults(join(out, outputs.results));
  if (!probing) throw new InputError(`The results in ${out} hold no probes.`);
  const { models, seeds } = probing;
  const info = await chosenModel(
    out,
    models.map((result) => result.model),
    model,
  );
  const chosen = models.find((result) => result.model === info)!;
  const probed = atStep(chosen, step);
  const layers = probed.layers.map((result) => result.layer);
  const at = layer ?? probed.best.uuas?.layer ?? layers[0]!;
  if (!layers.includes(at))
    throw new InputError(
      `${out} has no probe of layer ${at}. Its layers are ${layers.join(', ')}.`,
    );
  if (seed !== undefined && !seeds.includes(seed))
    throw new InputError(`${out} has no probe of seed ${seed}. Its seeds are ${seeds.join(', ')}.`);
  const [name, saved] = [slugOf(chosen.model.name), probed.model.step];
  const slug = saved === undefined ? name : stepSlug(name, saved);
  return join(out, outputs.probe(slug, at, seed ?? seeds[0]!));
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

interface SavedProbe extends Pick<TreeReader, 'model' | 'step' | 'layer'> {
  file: string;
  probe: Probe;
  /** The file's metadata. */
  about: Record<string, string>;
  checkpoint: Checkpoint;
}

export async function openSavedProbe(
  path: string,
  options: ProbeChoice & { progress?: Progress },
): Promise<SavedProbe> {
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
  if (model.origin === 'activations')
    throw new InputError(
      `${file} was trained on the activations ${model.name}. Reading a new formula takes the model that made them, which mathlens does not have. The report's explorer shows the trees of test formulas.`,
    );
  const step = stepOfProbe(file);
  if (options.step !== undefined && options.step !== step)
    throw new InputError(
      `${file} is no probe of step ${options.step}. Name the folder of the results.`,
    );
  const checkpoint = await openProbedModel(file, about, options);
  return { file, probe, about, model, step, layer, checkpoint };
}

/** Opens a trained probe with its model. `path` is a folder of results or of a layer's probes, or one probe. */
export async function openTreeReader(
  path: string,
  options: ProbeChoice & EngineOptions & { progress?: Progress } = {},
): Promise<TreeReader> {
  const { file, probe, about, model, step, layer, checkpoint } = await openSavedProbe(
    path,
    options,
  );
  const depthFile = join(dirname(file), '../best-layer/depth.safetensors');
  const beside = existsSync(depthFile) ? (await openTensors(depthFile)).metadata : {};
  const fits = ['model', 'layer', 'input', 'pooling'].every((key) => beside[key] === about[key]);
  const depthProbe = fits ? await readProbe(depthFile) : undefined;
  const engine = { engine: options.engine, threads: options.threads };
  const encoder = residentEncoder(checkpoint, { ...engine, layers: [layer] });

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
    step,
    layer,
    root: depthProbe ? 'depth probe' : 'gold',
    read,
    release: encoder.release,
  };
}
