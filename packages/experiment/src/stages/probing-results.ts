import type { TokenTree } from '@mathlens/corpus';
import { chosenLayers } from '@mathlens/encoder/model';
import { chainBaseline, type Tally } from '@mathlens/probe/scores';
import {
  aggregateModel,
  tallyJudge,
  type Explorer,
  type ModelResult,
  type ProbingResults,
} from '@mathlens/report/aggregation';
import { twinSlug } from '../plan/slugs.ts';
import { byEntry } from '../plan/steps.ts';
import { anyNeeds, examinations } from '../plan/studies.ts';
import type { Layers, StageSettings } from '../plan/task.ts';
import type { StageFiles } from './files.ts';
import { extraProbesOf, talliesOf, viewsOf, wordsOf } from './study-results.ts';

type Settings = NonNullable<StageSettings['aggregate']['probing']>;

async function layerResults(
  files: StageFiles,
  name: string,
  slug: string,
  layers: Layers,
): Promise<ModelResult> {
  const { model, reading, parts } = await files.embeddings(slug).read();
  const probed = await Promise.all(
    chosenLayers(model, layers).map((layer) => files.runs(slug, layer).read()),
  );
  const result = { ...aggregateModel({ ...model, name }, probed), reading };
  if (model.origin !== 'activations') return result;
  const empty = parts.flatMap(({ lengths }) => lengths.filter((length) => length === 0));
  return { ...result, withoutRows: empty.length };
}

async function explorerOf(
  files: StageFiles,
  models: { slug: string; layers: { layer: number }[] }[],
  test: TokenTree[],
): Promise<Explorer | undefined> {
  const explorer: Explorer = { formulas: {}, common: [], readings: [] };
  for (const { slug, layers } of models) {
    const byLayer: Explorer['readings'][number] = {};
    for (const { layer } of layers) {
      const { explored } = await files.runs(slug, layer).read();
      if (!explored) continue;
      explorer.common = explored.common;
      byLayer[layer] = explored.readings;
      for (const formula of Object.keys(explored.readings).map(Number)) {
        const { latex, tokens, heads } = test[formula]!;
        explorer.formulas[formula] = { latex, tokens, heads };
      }
    }
    explorer.readings.push(byLayer);
  }
  return Object.keys(explorer.formulas).length > 0 ? explorer : undefined;
}

/** A model, or one step of it. With the controls, `tally` is that of its best layer. */
interface Examined {
  name: string;
  slug: string;
  result: ModelResult;
  tally?: Tally;
}

/** The last step stands for a training run, and holds the others. */
function asOneModel(steps: Examined[], judge?: ReturnType<typeof tallyJudge>): Examined {
  const [first, ...later] = steps as [Examined, ...Examined[]];
  if (later.length === 0) return first;
  const results = later.map(({ result, tally }) => ({
    ...result,
    sinceFirst: judge?.difference(tally!, first.tally!),
  }));
  const last = results.pop()!;
  return { ...later.at(-1)!, result: { ...last, earlier: [first.result, ...results] } };
}

/** Gathers what the probing tasks wrote. */
export async function probingResults(
  summary: Settings,
  files: StageFiles,
): Promise<ProbingResults> {
  const { models, layers: shared, seeds, probe, input, controls, without } = summary;
  const { corpus, settings, counts } = await files.sample.read();
  const { train, dev, test } = await files.trees.read();
  const judge = controls ? tallyJudge(test) : undefined;
  const found: Examined[] = [];
  for (const model of models) {
    const { name, slug, step, runSlug = slug, layers = shared, notRun } = model;
    const choice = { ...summary, notRun };
    const result = await layerResults(files, name, slug, layers);
    if (step !== undefined) result.model.step = step;
    let tally: Tally | undefined;
    if (judge) {
      const twin = model.twin && (await layerResults(files, name, twinSlug(runSlug), layers));
      const tallies = await talliesOf(model, test, choice, files);
      result.controls = judge.controls({ ...tallies, untrainedLayers: twin?.layers });
      tally = tallies.tally;
    }
    result.extraProbes = await extraProbesOf(model, choice, files);
    found.push({
      name,
      slug,
      tally,
      result: { ...result, studies: viewsOf(result, choice), notRun },
    });
  }
  const entries = byEntry(found).map((steps) => asOneModel(steps, judge));
  const renames = anyNeeds(examinations(summary), 'renamed');
  const sample = {
    settings,
    counts,
    sizes: { train: train.length, dev: dev.length, test: test.length },
    renamed: renames ? (await files.renamed.read()).changed : undefined,
  };
  return {
    corpus,
    sample,
    input,
    pooling: summary.pooling,
    probe,
    seeds,
    chain: { dev: chainBaseline(dev), test: chainBaseline(test) },
    models: entries.map(({ result }) => result),
    comparisons: judge?.comparisons(entries.map(({ name, tally }) => ({ name, tally: tally! }))),
    ...wordsOf(sample, summary),
    explorer: await explorerOf(
      files,
      entries.map(({ slug, result }) => ({ slug, layers: result.layers })),
      test,
    ),
    without,
    notices: summary.notices,
  };
}
