import type { TokenTree } from '@mathlens/corpus';
import { chosenLayers } from '@mathlens/encoder/model';
import { chainBaseline, type Tally } from '@mathlens/probe/scores';
import {
  aggregateModel,
  controlsJudge,
  type Explorer,
  type ExtraProbes,
  type ModelResult,
  type ModelTallies,
  type ProbingResults,
} from '@mathlens/report/aggregation';
import { twinSlug } from '../plan/slugs.ts';
import type { Layers, StageSettings } from '../plan/task.ts';
import type { StageFiles } from './files.ts';

type Settings = NonNullable<StageSettings['aggregate']['probing']>;

async function layerResults(
  files: StageFiles,
  name: string,
  slug: string,
  layers: Layers,
): Promise<ModelResult> {
  const { model, reading } = await files.embeddings(slug).read();
  const probed = await Promise.all(
    chosenLayers(model, layers).map((layer) => files.runs(slug, layer).read()),
  );
  return { ...aggregateModel({ ...model, name }, probed), reading };
}

async function talliesOf(
  files: StageFiles,
  slug: string,
  twin: ModelResult | undefined,
): Promise<ModelTallies> {
  return {
    layer: (await files.best(slug).read()).layer,
    ...(await files.finding(slug, 'controls').read()),
    controlTask: (await files.finding(slug, 'control-task').read()).tally,
    untrained: twin && {
      layer: (await files.best(twinSlug(slug)).read()).layer,
      layers: twin.layers,
      tally: (await files.finding(twinSlug(slug), 'scores').read()).tally,
    },
  };
}

async function extraProbesOf(
  files: StageFiles,
  slug: string,
  { depth, parser, ranks }: Settings['extraProbes'],
): Promise<ExtraProbes | undefined> {
  if (!depth && !parser && ranks.length === 0) return undefined;
  const sweep = ranks
    .toSorted((a, b) => a - b)
    .map(async (rank) => ({ rank, ...(await files.finding(slug, `rank-${rank}`).read()) }));
  return {
    layer: (await files.best(slug).read()).layer,
    depth: depth ? await files.finding(slug, 'depth').read() : undefined,
    parser: parser ? await files.finding(slug, 'parser').read() : undefined,
    ranks: await Promise.all(sweep),
  };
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

/** Gathers what the probing tasks wrote. */
export async function probingResults(
  { models, layers: shared, seeds, probe, input, controls, extraProbes, without }: Settings,
  files: StageFiles,
): Promise<ProbingResults> {
  const { corpus, settings, counts } = await files.sample.read();
  const { train, dev, test } = await files.trees.read();
  const judge = controls ? controlsJudge(test) : undefined;
  const results: ModelResult[] = [];
  const compared: { name: string; tally: Tally }[] = [];
  for (const { name, slug, layers = shared, twin } of models) {
    const result = await layerResults(files, name, slug, layers);
    if (judge) {
      const untrained = twin && (await layerResults(files, name, twinSlug(slug), layers));
      const tallies = await talliesOf(files, slug, untrained);
      result.controls = judge.controls(tallies);
      compared.push({ name, tally: tallies.tally });
    }
    results.push({ ...result, extraProbes: await extraProbesOf(files, slug, extraProbes) });
  }
  return {
    corpus,
    sample: {
      settings,
      counts,
      sizes: { train: train.length, dev: dev.length, test: test.length },
      renamed: judge && (await files.renamed.read()).changed,
    },
    input,
    probe,
    seeds,
    chain: { dev: chainBaseline(dev), test: chainBaseline(test) },
    models: results,
    comparisons: judge?.comparisons(compared),
    explorer: await explorerOf(
      files,
      models.map(({ slug }, at) => ({ slug, layers: results[at]!.layers })),
      test,
    ),
    without,
  };
}
