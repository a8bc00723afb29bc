import type { Experiment } from '../schema/schema.ts';
import { outputs } from './outputs.ts';
import { renamedSlug, twinSlug } from './slugs.ts';
import type { Layers, ModelRef, Study, Task } from './task.ts';

const namesOf = (tasks: Task[]): string[] => tasks.map(({ name }) => name);

export const hasTwin = ({ source }: ModelRef, { controls }: Experiment): boolean =>
  controls && !('untrained' in source);

function embedTask(model: ModelRef, renamed?: true): Task {
  const slug = renamed ? renamedSlug(model.slug) : model.slug;
  return {
    name: `embed-${slug}`,
    stage: 'embed',
    description: `Store the token vectors of every layer of ${model.slug}${renamed ? ', with the variables renamed' : ''}`,
    settings: { model, renamed },
    dependsOn: ['parse'],
    // Not the trees: other heads over the same tokens need no new vectors.
    reads: renamed ? outputs.renamed : outputs.tokens,
    outputs: [outputs.embeddings(slug)],
    external: { model: model.source },
  };
}

function probeTasks(model: ModelRef, layers: Layers, { seeds, probe, input }: Experiment): Task[] {
  const { slug } = model;
  return (layers === 'all' ? (['*'] as const) : layers).map((layer) => ({
    name: layer === '*' ? `probe-${slug}` : `probe-${slug}-layer-${layer}`,
    stage: 'probe',
    description: `Train a probe for each seed on ${layer === '*' ? 'every layer' : `layer ${layer}`} of ${slug}`,
    settings: {
      model,
      layers: layer === '*' ? 'all' : [layer],
      seeds,
      probe,
      ...(input === 'written' && { input }),
    },
    dependsOn: ['parse', `embed-${slug}`],
    reads: '{trees,embeddings}.json',
    outputs: [outputs.runs(slug, layer), outputs.probes(slug, layer)],
  }));
}

const studyDescriptions: Record<Study['study'], string> = {
  scores: 'Score each test formula',
  controls: 'Score each test formula, also at layer 0 and with its variables renamed,',
  'control-task': 'Train a probe on meaningless trees',
  depth: 'Train a depth probe',
  parser: 'Train a probe with the parser loss',
  rank: 'Train a probe of another rank',
};

function examineTask(model: ModelRef, study: Study, { input }: Experiment): Task {
  const { slug } = model;
  const kind = study.study;
  const name = kind === 'rank' ? `rank-${study.probe.rank}` : kind;
  const embeddings = kind === 'controls' ? [slug, renamedSlug(slug)] : [slug];
  return {
    name: `examine-${slug}_${name}`,
    stage: 'examine',
    description: `${studyDescriptions[kind]} at the best layer of ${slug}`,
    settings: { model, ...study, ...(input === 'written' && { input }) },
    // The choice stands for the probes, so one more layer that is not the best reruns nothing here.
    dependsOn: ['parse', ...embeddings.map((stored) => `embed-${stored}`), `choose-${slug}`],
    reads: '*.json',
    outputs: [
      outputs.finding(slug, name),
      ...(kind === 'depth' || kind === 'parser' ? [outputs.extraProbe(slug, name)] : []),
    ],
  };
}

function encoderTasks(
  model: ModelRef,
  layers: Layers,
  studies: Study[],
  experiment: Experiment,
): Task[] {
  const { slug } = model;
  const controlled = studies.some(({ study }) => study === 'controls');
  const probed = controlled && layers !== 'all' ? [...new Set([0, ...layers])] : layers;
  const probes = probeTasks(model, probed, experiment);
  const tasks = [embedTask(model), ...(controlled ? [embedTask(model, true)] : []), ...probes];
  if (studies.length > 0) {
    const choose: Task = {
      name: `choose-${slug}`,
      stage: 'choose',
      description: `Find the layer of ${slug} that is best on dev`,
      settings: { slug, layers, embeddingLayer: controlled },
      dependsOn: [`embed-${slug}`, ...namesOf(probes)],
      reads: '*',
      outputs: [outputs.best(slug)],
    };
    tasks.push(choose, ...studies.map((study) => examineTask(model, study, experiment)));
  }
  if (experiment.keepEmbeddings) return tasks;
  const drop: Task = {
    name: `drop-${slug}`,
    stage: 'drop',
    description: `Delete the embeddings of ${slug} from the store`,
    settings: { slugs: controlled ? [slug, renamedSlug(slug)] : [slug] },
    dependsOn: namesOf(tasks),
    outputs: [],
  };
  return [...tasks, drop];
}

/**
 * One model's tasks, and then its untrained twin's. Nx starts the first task that is ready, and
 * embeds only when nothing else runs, so in this order one encoder is done before the next begins.
 */
export function modelTasks(
  { slug, source }: ModelRef,
  layers: Layers,
  experiment: Experiment,
): Task[] {
  const { controls, extraProbes, probe, seeds } = experiment;
  const studies: Study[] = controls
    ? [{ study: 'controls' }, { study: 'control-task', probe }]
    : [];
  for (const study of ['depth', 'parser'] as const)
    if (extraProbes[study]) studies.push({ study, probe });
  for (const rank of extraProbes.ranks) studies.push({ study: 'rank', probe: { ...probe, rank } });
  const own = encoderTasks({ slug, source }, layers, studies, experiment);
  if (!hasTwin({ slug, source }, experiment)) return own;
  const twin = { slug: twinSlug(slug), source: { ...source, randomWeights: 0 } };
  const once = { ...experiment, seeds: seeds.slice(0, 1) };
  return [...own, ...encoderTasks(twin, layers, [{ study: 'scores' }], once)];
}
