import {
  chainBaseline,
  unpackScores,
  type Bootstrap,
  type FormulaScores,
} from '@mathlens/probe/scores';
import {
  bestLayerOf,
  tallyJudge,
  type LayerResult,
  type ModelResult,
  type ProbingResults,
} from '@mathlens/report/aggregation';
import { twinSlug } from '../../plan/slugs.ts';
import { byEntry } from '../../plan/steps.ts';
import { anyNeeds, examinations } from '../../plan/studies.ts';
import type { StageSettings } from '../../plan/task.ts';
import { explorerOf } from './explorer.ts';
import type { StageFiles } from '../files.ts';
import { layerResults, sampleDigests, testSetOf } from './layer-results.ts';
import { extraProbesOf, talliesOf, viewsOf, wordsOf } from './study-results.ts';
import { transferResults } from './transfer-results.ts';

type Settings = NonNullable<StageSettings['aggregate']['probing']>;

/** A model, or one step of it. `scores` are those of its best layer. */
interface Examined {
  name: string;
  slug: string;
  result: ModelResult;
  scores: FormulaScores;
}

/** Of the twin's scores on each formula, the report shows only the best layer's. */
const twinLayers = (twin: ModelResult): LayerResult[] =>
  twin.layers.map((layer) =>
    layer === bestLayerOf(twin) ? layer : { ...layer, formulas: undefined },
  );

/** The last step stands for a training run, and holds the others. */
function asOneModel(steps: Examined[], { difference }: Bootstrap): Examined {
  const [first, ...later] = steps as [Examined, ...Examined[]];
  if (later.length === 0) return first;
  const results = later.map(({ result, scores }) => ({
    ...result,
    sinceFirst: difference(scores, first.scores),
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
  const [judge, testSet] = [tallyJudge(test), testSetOf(test)];
  const chain = unpackScores(testSet.chain, testSet.formulas);
  const found: Examined[] = [];
  for (const model of models) {
    const { name, slug, step, runSlug = slug, layers = shared, notRun } = model;
    const choice = { ...summary, notRun };
    const gather = (slug: string): ReturnType<typeof layerResults> =>
      layerResults(files, { name, slug, layers }, testSet, judge);
    const { result, scores } = await gather(slug);
    if (step !== undefined) result.model.step = step;
    if (controls) {
      const twin = model.twin && (await gather(twinSlug(runSlug)));
      const tallies = await talliesOf(model, test, choice, files);
      result.controls = judge.controls({
        ...tallies,
        untrainedLayers: twin && twinLayers(twin.result),
      });
    } else {
      result.overChain = judge.difference(scores, chain).uuas;
    }
    result.extraProbes = await extraProbesOf(model, choice, files);
    found.push({
      name,
      slug,
      scores,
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
    digests: sampleDigests({ train, dev, test }),
  };
  return {
    corpus,
    sample,
    input,
    pooling: summary.pooling,
    probe,
    seeds,
    chain: { dev: chainBaseline(dev), test: chainBaseline(test) },
    test: testSet,
    models: entries.map(({ result }) => result),
    comparisons: judge.comparisons(entries.map(({ name, scores }) => ({ name, tally: scores }))),
    ...wordsOf(sample, summary),
    explorer: await explorerOf(files, entries, test),
    testSets: summary.testSets && (await transferResults(summary.testSets, models, files)),
    without,
    notices: summary.notices,
  };
}
