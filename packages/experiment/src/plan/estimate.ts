import { existsSync, statfsSync } from 'node:fs';
import { dirname } from 'node:path';
import { errorMessage, isUsersFault } from '@mathlens/core/errors';
import { cacheRoot } from '@mathlens/core/files';
import { duration } from '@mathlens/core/progress';
import { openActivations } from '@mathlens/encoder/activations';
import { chosenLayers, maskStride, openCheckpoint } from '@mathlens/encoder/model';
import { studiesNotRun } from './activation-plan.ts';
import { hasTwin } from './model-plan.ts';
import { modelsInUse, nameWithStep } from './models.ts';
import type { Experiment } from '../schema/schema.ts';
import { locatedModel } from './model-location.ts';
import { byEntry } from './steps.ts';
import { anyNeeds, chosenStudies, examinations } from './studies.ts';
import type { Layers, NamedModel } from './task.ts';
import { testSetSize } from './test-sets.ts';

/** The mean lengths of real formulas. The speeds below were measured on two Zen 5 cores. */
const [tokensPerFormula, piecesPerFormula] = [16.5, 22];
const operationsPerSecond = 2e11;
const int8Speedup = 2;
const fastProbe = { seconds: 8, secondsPerFormula: 18 / 50_000, width: 768 };
const referenceSlowdown = 20;

interface Cost {
  /** The size of all embeddings that are written. `peakBytes` is the most that exist at once. */
  bytes: number;
  peakBytes: number;
  probes: number;
  probeBytes: number;
  seconds: number;
}

export interface Estimate {
  models: ({ name: string } & (Cost | { obstacle: string }))[];
  total: Cost;
}

export function sampleSizes({ data }: Experiment): { train: number; test: number; all: number } {
  const { train = 5000, dev = 1000, test = 1000 } = data ?? {};
  return { train, test, all: train + dev + test };
}

export interface ModelShape {
  blocks: number;
  width: number;
  innerWidth: number;
}

/** The operations of one block on one piece. */
export const blockOperations = ({ width, innerWidth }: ModelShape): number =>
  2 * width * (4 * width + 2 * innerWidth);

export const forwardSeconds = (formulas: number, shape: ModelShape): number =>
  (formulas * piecesPerFormula * shape.blocks * blockOperations(shape)) / operationsPerSecond;

export function probingCost(
  probes: number,
  width: number,
  experiment: Experiment,
): Omit<Cost, 'bytes' | 'peakBytes'> {
  const { solver, rank } = experiment.probe;
  const each =
    (fastProbe.seconds + sampleSizes(experiment).train * fastProbe.secondsPerFormula) *
    (width / fastProbe.width) *
    (solver === 'fast' ? 1 : referenceSlowdown);
  // Nx's cache holds a second copy.
  return { probes, probeBytes: 2 * probes * width * rank * 4, seconds: probes * each };
}

async function activationsCost(path: string, asked: Layers, experiment: Experiment): Promise<Cost> {
  const file = await openActivations(path);
  const layers = chosenLayers(file, asked).length;
  const studies = examinations({ ...experiment, notRun: studiesNotRun(experiment, file.layers) });
  const extras = studies.filter(({ needs, onTwin }) => needs.includes('training') && !onTwin);
  const rows = Math.min(file.rows, sampleSizes(experiment).all * tokensPerFormula);
  const bytes = rows * file.width * layers * (file.precision === 'float16' ? 2 : 4);
  const probes = layers * experiment.seeds.length + extras.length;
  return { bytes, peakBytes: bytes, ...probingCost(probes, file.width, experiment) };
}

const studiesCost = (experiment: Experiment, part: 'probes' | 'losses'): number =>
  chosenStudies(experiment).reduce(
    (sum, study) => sum + ((study.kind === 'extraProbe' && study.cost?.[part]) || 0),
    0,
  );

async function costOf(model: NamedModel, experiment: Experiment, base: string): Promise<Cost> {
  const { seeds, data, testSets = [] } = experiment;
  const source = locatedModel(model.source, base);
  if ('activations' in source)
    return activationsCost(source.activations, model.layers ?? experiment.layers, experiment);
  const { config } = await openCheckpoint(source);
  const { blocks, width, vocabulary, causal } = config;
  const layers = chosenLayers({ name: model.name, blocks }, model.layers ?? experiment.layers);
  const { test, all } = sampleSizes(experiment);
  const twins = Number(hasTwin(model, experiment) && !model.sharesTwin);
  const studies = examinations(experiment).filter(({ onTwin }) => !onTwin || twins > 0);
  const own = all + (anyNeeds(studies, 'renamed') ? test : 0);
  const further = testSets.reduce((sum, set) => sum + testSetSize(set, data!), 0);
  const formulas = own + further + twins * all;
  const ownLayers = new Set([...layers, ...(anyNeeds(studies, 'embeddingLayer') ? [0] : [])]).size;
  const bytesPerLayer = tokensPerFormula * width * 2;
  const ownBytes = (own * ownLayers + further) * bytesPerLayer;
  const pieces = formulas * piecesPerFormula * (experiment.input === 'repeated' ? 2 : 1);
  const perBlock = blockOperations(config);
  // A loss runs the blocks above the best layer, which are taken to be half of all, and the head.
  const perLoss = (causal ? 1 : maskStride) * (blocks / 2) * perBlock + 2 * width * vocabulary;
  const scoredPieces = studiesCost(experiment, 'losses') * test * piecesPerFormula;
  const operations = pieces * layers.at(-1)! * perBlock + scoredPieces * perLoss;
  const speedup = (source.arithmetic ?? experiment.arithmetic) === 'int8' ? int8Speedup : 1;
  const extras = studies.filter(({ needs }) => needs.includes('training'));
  const probes =
    layers.length * (seeds.length + twins) + extras.length + studiesCost(experiment, 'probes');
  const probing = probingCost(probes, width, experiment);
  return {
    bytes: ownBytes + twins * all * layers.length * bytesPerLayer,
    peakBytes: ownBytes,
    ...probing,
    seconds: operations / (speedup * operationsPerSecond) + probing.seconds,
  };
}

function costOfAll(costs: Cost[]): Cost {
  const sum = (key: keyof Cost): number => costs.reduce((total, cost) => total + cost[key], 0);
  return {
    bytes: sum('bytes'),
    peakBytes: Math.max(0, ...costs.map(({ peakBytes }) => peakBytes)),
    probes: sum('probes'),
    probeBytes: sum('probeBytes'),
    seconds: sum('seconds'),
  };
}

/** A line for a model, or one for all the steps of a run and one for each that will fail. */
async function linesOf(
  steps: NamedModel[],
  experiment: Experiment,
  base: string,
): Promise<Estimate['models']> {
  const each = await Promise.all(
    steps.map(async (model) => {
      const cost = await costOf(model, experiment, base).catch((error: unknown) => {
        if (!isUsersFault(error)) throw error;
        return { obstacle: errorMessage(error) };
      });
      return { name: nameWithStep(model), ...cost };
    }),
  );
  const sound = each.filter((line) => 'bytes' in line);
  if (sound.length < 2) return each;
  const name = `${steps[0]!.name}, ${sound.length} steps`;
  return [{ name, ...costOfAll(sound) }, ...each.filter((line) => 'obstacle' in line)];
}

/** What an experiment's probing takes when nothing is cached. Only models' settings are fetched. */
export async function estimateProbing(experiment: Experiment, base: string): Promise<Estimate> {
  const entries = byEntry(modelsInUse(experiment, base).models);
  const models = (
    await Promise.all(entries.map((steps) => linesOf(steps, experiment, base)))
  ).flat();
  const total = costOfAll(models.filter((line) => 'bytes' in line));
  if (experiment.keepEmbeddings) total.peakBytes = total.bytes;
  return { models, total };
}

function freeBytes(folder: string): number {
  if (!existsSync(folder)) return freeBytes(dirname(folder));
  const { bavail, bsize } = statfsSync(folder);
  return bavail * bsize;
}

const gigabytes = (bytes: number): string => `${(bytes / 1e9).toFixed(bytes < 1e10 ? 1 : 0)} GB`;

export function estimateText(name: string, { models, total }: Estimate): string {
  const width = Math.max(...models.map((model) => model.name.length));
  const lines = models.map((model) => {
    const about =
      'obstacle' in model
        ? `will fail: ${model.obstacle}`
        : `${gigabytes(model.bytes).padStart(7)} of embeddings, ${String(model.probes).padStart(3)} probes, ${duration(model.seconds)}`;
    return `  ${model.name.padEnd(width)}  ${about}`;
  });
  const free = freeBytes(cacheRoot());
  const dropping = total.peakBytes < total.bytes;
  const mend = `Point MATHLENS_CACHE at a larger disk${dropping ? '' : ', or set keepEmbeddings: false'}.`;
  return [
    `With nothing cached, the probing of ${name} needs about:`,
    ...lines,
    `Disk: ${gigabytes(total.peakBytes)} of embeddings${dropping ? ' at a time' : ''} in ${cacheRoot()}, where ${gigabytes(free)} are free, and ${gigabytes(total.probeBytes)} of probes.`,
    `Work: ${total.probes} probes, and ${duration(total.seconds)} in all on two recent cores.`,
    ...(total.peakBytes > free
      ? [`Warning: the embeddings will not fit, unless they are there already. ${mend}`]
      : []),
  ].join('\n');
}
