// An experiment's further test sets, and the tasks that draw them and score a model on them.
import type { CorpusSource } from '@mathlens/corpus';
import { uncheckedCopies } from '@mathlens/corpus/datasets';
import { macrosFiles } from '@mathlens/corpus/formats';
import type { Experiment } from '../schema/schema.ts';
import { hasCorpus, testSetName, tokenLimitsOf } from '../schema/test-set-schema.ts';
import { outputs } from './outputs.ts';
import { scoringName, slugOf } from './slugs.ts';
import type { ModelRef, NamedTestSet, Task } from './task.ts';

type Data = NonNullable<Experiment['data']>;
type TestSetEntry = NonNullable<Experiment['testSets']>[number];

/** The parts of a sampling task that say what it reads. */
export async function corpusInputs({
  dataset,
  formulas = [],
  as,
  fields,
  macros,
}: Data | TestSetEntry): Promise<{ source: CorpusSource } & Pick<Task, 'dataset' | 'external'>> {
  const paths = [formulas].flat();
  const unchecked = dataset ? await uncheckedCopies(dataset) : [...paths, ...macrosFiles(macros)];
  return {
    source: dataset ? { dataset } : { paths, as, fields, macros },
    dataset,
    external: unchecked.length ? { paths: unchecked } : undefined,
  };
}

const slugOfSet = (set: TestSetEntry): string => slugOf(testSetName(set));

/** A file of activations has rows only for the corpus of `data`. */
const canScore = ({ source }: ModelRef, set: TestSetEntry): boolean =>
  !('activations' in source && hasCorpus(set));

export function namedTestSets(
  { testSets }: Experiment,
  models: readonly ModelRef[],
): NamedTestSet[] | undefined {
  return testSets?.map((set) => ({
    name: testSetName(set),
    slug: slugOfSet(set),
    models: models.filter((model) => canScore(model, set)).map(({ slug }) => slug),
  }));
}

/** The most formulas that a set has. */
export const testSetSize = (set: TestSetEntry, data: Data): number => set.test ?? data.test ?? 1000;

async function testSetTask(set: TestSetEntry, data: Data): Promise<Task> {
  const { source, ...inputs } = await corpusInputs(hasCorpus(set) ? set : data);
  const { minTokens, maxTokens } = tokenLimitsOf(set) ?? data;
  const sampling = { minTokens, maxTokens, atMost: testSetSize(set, data), seed: data.seed };
  const slug = slugOfSet(set);
  return {
    name: `sample-${slug}`,
    stage: 'sample',
    description: `Draw the test set "${testSetName(set)}", without the train and dev formulas`,
    settings: { testSet: slug, source, sampling },
    dependsOn: ['parse'],
    reads: outputs.trees,
    outputs: [outputs.testSet(slug)],
    ...inputs,
  };
}

export const testSetTasks = ({ data, testSets = [] }: Experiment): Promise<Task[]> =>
  Promise.all(testSets.map((set) => testSetTask(set, data!)));

export function scoreTasks(model: ModelRef, experiment: Experiment): Task[] {
  const { testSets = [], input, keepEmbeddings: keep } = experiment;
  const listing = 'activations' in model.source ? ['list'] : [];
  return testSets
    .filter((set) => canScore(model, set))
    .map((set) => {
      const [{ slug }, testSet] = [model, slugOfSet(set)];
      return {
        name: `score-${slug}_${scoringName(testSet)}`,
        stage: 'score',
        description: `Score the best layer of ${slug} on the test set "${testSetName(set)}"`,
        settings: { model, testSet, input, keep },
        dependsOn: [`sample-${testSet}`, ...listing, `embed-${slug}`, `choose-${slug}`],
        reads: '{test-set,listing,embeddings,best}.json',
        outputs: [outputs.finding(slug, scoringName(testSet))],
      };
    });
}
