import { withInput } from '../formula-input.ts';
import type { Experiment } from '../schema/schema.ts';
import { lookUpTask } from './activation-plan.ts';
import { outputs } from './outputs.ts';
import { renamedSlug, twinSlug } from './slugs.ts';
import { anyNeeds, examinations, type Examination } from './studies.ts';
import { scoreTasks } from './test-sets.ts';
import type { Layers, ModelRef, NamedModel, StudyChoice, Task } from './task.ts';

const namesOf = (tasks: Task[]): string[] => tasks.map(({ name }) => name);

export const hasTwin = ({ source }: ModelRef, experiment: Experiment): boolean =>
  examinations(experiment).some(({ onTwin }) => onTwin) &&
  !('untrained' in source || 'activations' in source);

function embedTask(model: ModelRef, layers: Layers, renamed?: true): Task {
  const { source } = model;
  const slug = renamed ? renamedSlug(model.slug) : model.slug;
  const task: Task = {
    name: `embed-${slug}`,
    stage: 'embed',
    description: `Store the token vectors of ${model.slug}${renamed ? ', with the variables renamed' : ''}`,
    settings: { model, renamed, layers },
    dependsOn: ['parse'],
    // Not the trees: other heads over the same tokens need no new vectors.
    reads: renamed ? outputs.renamed : outputs.tokens,
    outputs: [outputs.embeddings(slug), outputs.storedLayers(slug)],
  };
  if ('activations' in source) return { ...task, ...lookUpTask(slug, source) };
  return { ...task, external: { model: source } };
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
      ...(input !== 'spaced' && { input }),
    },
    dependsOn: ['parse', `embed-${slug}`],
    reads: '{trees,embeddings}.json',
    outputs: [outputs.runs(slug, layer), outputs.probes(slug, layer)],
  }));
}

function examineTask(
  model: ModelRef,
  { name, description, studies, needs }: Examination,
  { input, probe }: Experiment,
): Task {
  const { slug } = model;
  const embeddings = needs.includes('renamed') ? [slug, renamedSlug(slug)] : [slug];
  return {
    name: `examine-${slug}_${name}`,
    stage: 'examine',
    description: `${description} at the best layer of ${slug}`,
    settings: {
      model,
      name,
      studies,
      needs,
      ...(needs.includes('training') && { probe }),
      ...(input !== 'spaced' && { input }),
    },
    // Not on the probes, whose digest is in the choice: adding a worse layer reruns nothing here.
    dependsOn: ['parse', ...embeddings.map((stored) => `embed-${stored}`), `choose-${slug}`],
    reads: '{tokens,renamed,trees,embeddings,best}.json',
    outputs: [
      outputs.finding(slug, name),
      ...(needs.includes('savedProbe') ? [outputs.extraProbe(slug, name)] : []),
    ],
  };
}

function encoderTasks(
  model: ModelRef,
  layers: Layers,
  studies: Examination[],
  experiment: Experiment,
): Task[] {
  const { slug } = model;
  const embeddingLayer = anyNeeds(studies, 'embeddingLayer');
  const renamed = anyNeeds(studies, 'renamed');
  const probed = embeddingLayer && layers !== 'all' ? [...new Set([0, ...layers])] : layers;
  const probes = probeTasks(model, probed, experiment);
  const renaming = renamed ? [embedTask(model, probed, true)] : [];
  const sharing = experiment.parallelEncoders ? { sharesMachine: true as const } : {};
  const embeds = [embedTask(model, probed), ...renaming].map((task) => ({ ...task, ...sharing }));
  const tasks = [...embeds, ...probes];
  const scoring = scoreTasks(model, experiment);
  if (studies.length + scoring.length > 0) {
    const choose: Task = {
      name: `choose-${slug}`,
      stage: 'choose',
      description: `Find the layer of ${slug} that is best on dev`,
      settings: { slug, layers, embeddingLayer },
      dependsOn: [`embed-${slug}`, ...namesOf(probes)],
      reads: '*',
      outputs: [outputs.best(slug)],
    };
    tasks.push(
      choose,
      ...studies.map((study) => examineTask(model, study, experiment)),
      ...scoring,
    );
  }
  if (experiment.keepEmbeddings) return tasks;
  const drop: Task = {
    name: `drop-${slug}`,
    stage: 'drop',
    description: `Delete the embeddings of ${slug} from the store`,
    settings: { slugs: renamed ? [slug, renamedSlug(slug)] : [slug] },
    dependsOn: namesOf(tasks),
    outputs: [],
  };
  return [...tasks, drop];
}

/**
 * One model's tasks, and then its untrained twin's. Nx starts the first task that is ready, and
 * by default embeds only when nothing else runs, so in this order one encoder is done before the
 * next begins.
 */
export function modelTasks(
  model: NamedModel,
  layers: Layers,
  experiment: Experiment & StudyChoice,
): Task[] {
  const { slug, run, sharesTwin } = model;
  const source = 'activations' in model.source ? model.source : withInput(model.source, experiment);
  const studies = examinations(experiment);
  const ofModel = studies.filter(({ onTwin }) => !onTwin);
  const ofTwin = studies.filter(({ onTwin }) => onTwin);
  const own = encoderTasks({ slug, source }, layers, ofModel, experiment);
  if (sharesTwin || !hasTwin({ slug, source }, experiment)) return own;
  const whole = run ? withInput(run.source, experiment) : source;
  const twin = { slug: twinSlug(run?.slug ?? slug), source: { ...whole, randomWeights: 0 } };
  const once = { ...experiment, seeds: experiment.seeds.slice(0, 1), testSets: [] };
  return [...own, ...encoderTasks(twin, layers, ofTwin, once)];
}
