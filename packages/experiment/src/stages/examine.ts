import { join } from 'node:path';
import type { EngineOptions } from '@mathlens/compute/engines';
import type { TokenTree } from '@mathlens/corpus';
import {
  controlTask,
  directedScore,
  outcomeOf,
  predictDepths,
  predictDistances,
  readProbe,
  trainDepthProbes,
  trainProbes,
  type Example,
  type Probe,
  type Splits,
  type Tally,
} from '@mathlens/probe';
import { outputs } from '../plan/outputs.ts';
import type { StageSettings, StageContext } from '../plan/task.ts';
import { examplesOf, isReadable, readable, saveProbe, vectorsOf } from './examples.ts';
import { stageFiles } from './files.ts';

type Settings = StageSettings['examine'];

interface Subject {
  trees: Splits<TokenTree>;
  layer: number;
  seeds: number[];
}

async function tallyOf(
  probes: Probe[],
  examples: readonly Example[],
  options: EngineOptions,
): Promise<Tally> {
  const readings: Float32Array[][] = [];
  for (const probe of probes)
    readings.push(await predictDistances(probe, examples.filter(isReadable), options));
  let next = 0;
  return examples.map((example) => {
    if (!isReadable(example)) return null;
    const at = next++;
    return outcomeOf(
      example.heads,
      readings.map((matrices) => matrices[at]!),
    );
  });
}

/** Applies the probes that have been trained to the test formulas. */
async function scoreFormulas(
  { model, study }: Settings,
  { trees, layer, seeds }: Subject,
  context: StageContext,
): Promise<void> {
  async function tallyAt(layer: number, renamed?: true): Promise<Tally> {
    const from = renamed ? 0 : trees.train.length + trees.dev.length;
    const vectors = await vectorsOf({ model, renamed }, { layer, from }, context);
    const paths = seeds.map((seed) => join(context.out, outputs.probe(model.slug, layer, seed)));
    const examples = trees.test.map(({ heads }, at) => ({ heads, vectors: vectors[at]! }));
    return tallyOf(await Promise.all(paths.map(readProbe)), examples, context);
  }
  const { finding } = stageFiles(context);
  const tally = await tallyAt(layer);
  if (study === 'scores') return finding(model.slug, study).write({ tally });
  const [embedding, renamed] = [await tallyAt(0), await tallyAt(layer, true)];
  await finding(model.slug, 'controls').write({ tally, embedding, renamed });
}

function controlTrees({ train, dev, test }: Splits<TokenTree>, seed: number): Splits<TokenTree> {
  const headsOf = controlTask(seed);
  const changed = (tree: TokenTree): TokenTree => ({ ...tree, heads: headsOf(tree.tokens) });
  return { train: train.map(changed), dev: dev.map(changed), test: test.map(changed) };
}

/** Trains one more probe, with the first seed. */
async function trainAnother(
  { model, study, input, probe: settings }: Extract<Settings, { probe: unknown }>,
  { trees, layer, seeds }: Subject,
  context: StageContext,
): Promise<void> {
  const { slug } = model;
  const { finding, embeddings } = stageFiles(context);
  const { model: info } = await embeddings(slug).read();
  const seed = seeds[0]!;
  const all = await examplesOf(
    model,
    layer,
    study === 'control-task' ? controlTrees(trees, seed) : trees,
    context,
  );
  const examples = readable(all, info.name);
  const options = {
    seeds: [seed],
    settings,
    engine: context.engine,
    threads: context.threads,
    onProgress: (share: number) => context.progress?.(`Probing ${slug} (${study})`, share, 1),
  };
  const save = (probe: Probe): Promise<void> =>
    saveProbe(
      outputs.extraProbe(slug, study),
      probe,
      { model, info, layer, input, objective: study },
      context,
    );

  if (study === 'depth') {
    const { probe, run } = (await trainDepthProbes(examples, options))[0]!;
    const distanceProbe = await readProbe(join(context.out, outputs.probe(slug, layer, seed)));
    const distances = await predictDistances(distanceProbe, examples.test, context);
    const depths = await predictDepths(probe, examples.test, context);
    const directed = directedScore(
      examples.test.map(({ heads }, at) => ({
        heads,
        distances: distances[at]!,
        depths: depths[at]!,
      })),
    );
    await save(probe);
    return finding(slug, study).write({ run, directed });
  }
  const loss = study === 'parser' ? study : 'distance';
  const { probe, run } = (
    await trainProbes(examples, { ...options, loss, fullRank: study === 'rank' })
  )[0]!;
  if (study === 'control-task')
    return finding(slug, study).write({ tally: await tallyOf([probe], all.test, context) });
  if (study === 'parser') await save(probe);
  await finding(slug, study === 'rank' ? `rank-${settings.rank}` : study).write({ run });
}

export async function run(settings: Settings, context: StageContext): Promise<void> {
  const files = stageFiles(context);
  const subject = {
    trees: await files.trees.read(),
    ...(await files.best(settings.model.slug).read()),
  };
  await ('probe' in settings
    ? trainAnother(settings, subject, context)
    : scoreFormulas(settings, subject, context));
}
