// Gives a study the vectors, trees and probes of a model's best layer.
import { join } from 'node:path';
import type { EngineOptions } from '@mathlens/compute/engines';
import { InputError } from '@mathlens/core/errors';
import {
  outcomeOf,
  predictDistances,
  readProbe,
  type Example,
  type Probe,
  type Tally,
} from '@mathlens/probe';
import { locatedModel, pinnedSource } from '../plan/model-location.ts';
import { outputs } from '../plan/outputs.ts';
import type { StageContext, StageSettings } from '../plan/task.ts';
import type { Condition, Need, Subject } from '../studies/study.ts';
import { examplesOf, isReadable, readable, saveProbe, vectorsOf } from './examples.ts';
import { stageFiles } from './files.ts';

export async function tallyOf(
  probes: Probe[],
  examples: readonly Example[],
  options: EngineOptions,
): Promise<Tally> {
  const byProbe: Float32Array[][] = [];
  for (const probe of probes)
    byProbe.push(await predictDistances(probe, examples.filter(isReadable), options));
  let next = 0;
  return examples.map((example) => {
    if (!isReadable(example)) return null;
    const at = next++;
    return outcomeOf(
      example.heads,
      byProbe.map((distances) => distances[at]!),
    );
  });
}

export async function openSubject(
  { model, name, needs, input, probe: settings }: StageSettings['examine'],
  context: StageContext,
): Promise<Subject> {
  const { slug } = model;
  const files = stageFiles(context);
  const trees = await files.trees.read();
  const { layer, seeds } = await files.best(slug).read();
  const { model: info } = await files.embeddings(slug).read();
  const engine = { engine: context.engine, threads: context.threads };
  const firstTest = trees.train.length + trees.dev.length;

  /** The plan knows only of declared needs, so an undeclared one could give a stale cache hit. */
  function assertDeclared(need: Need): void {
    if (!needs.includes(need))
      throw new Error(`The study ${name} must list '${need}' among its task's needs.`);
  }
  async function testExamples(condition: Condition = {}): Promise<Example[]> {
    const { renamed } = condition;
    const at = condition.layer ?? layer;
    if (renamed) assertDeclared('renamed');
    const from = renamed ? 0 : firstTest;
    const vectors = await vectorsOf({ model, renamed }, { layer: at, from }, context);
    return trees.test.map(({ heads }, formula) => ({ heads, vectors: vectors[formula]! }));
  }
  async function probes(condition: Condition = {}): Promise<Probe[]> {
    if (condition.layer === 0) assertDeclared('embeddingLayer');
    const paths = seeds.map((seed) => outputs.probe(slug, condition.layer ?? layer, seed));
    return Promise.all(paths.map((path) => readProbe(join(context.out, path))));
  }

  return {
    layer,
    seeds,
    trees,
    engine,
    get source() {
      if ('activations' in model.source)
        throw new InputError(`The study ${name} runs the model, and ${slug} is only activations.`);
      return locatedModel(pinnedSource(model.source, info), context.base);
    },
    async formulas() {
      const { formulas } = await files.tokens.read();
      return {
        train: formulas.slice(0, trees.train.length),
        dev: formulas.slice(trees.train.length, firstTest),
        test: formulas.slice(firstTest),
      };
    },
    examples: async (labels = trees) =>
      readable(await examplesOf(model, layer, labels, context), info.name),
    testExamples,
    probes,
    tally: (probes, test) => tallyOf(probes, test, engine),
    score: async (condition) =>
      tallyOf(await probes(condition), await testExamples(condition), engine),
    training() {
      assertDeclared('training');
      return {
        ...engine,
        settings,
        keep: true,
        seeds: seeds.slice(0, 1),
        onProgress: (share) => context.progress?.(`Probing ${slug} (${name})`, share, 1),
      };
    },
    progress: (doing) => (share) => context.progress?.(`${doing} ${slug}`, share, 1),
    async save(probe) {
      assertDeclared('savedProbe');
      const about = { model, info, layer, input, trees, objective: name };
      await saveProbe(outputs.extraProbe(slug, name), probe, about, context);
    },
  };
}
