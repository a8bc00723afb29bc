// The control task gives each formula a meaningless tree, which a probe can only memorise.
import type { TokenTree } from '@mathlens/corpus';
import type { ProbeRun, Tally } from '@mathlens/probe';
import type { ControlStudy, StudyTask, Subject } from './study.ts';

export const kind = 'control';
export const order = 50;
export const task: StudyTask = {
  description: 'Train a probe on meaningless trees',
  needs: ['training'],
  alsoOnTwin: true,
};

export async function run(subject: Subject): Promise<{ tally: Tally; run: ProbeRun }> {
  const { controlTask, trainProbes } = await import('@mathlens/probe');
  const headsOf = controlTask(subject.seeds[0]!);
  const meaningless = (trees: readonly TokenTree[]): Pick<TokenTree, 'heads'>[] =>
    trees.map(({ tokens }) => ({ heads: headsOf(tokens) }));
  const { train, dev, test } = subject.trees;
  const trees = { train: meaningless(train), dev: meaningless(dev), test: meaningless(test) };
  const { probe, run } = (await trainProbes(await subject.examples(trees), subject.training()))[0]!;
  const examples = (await subject.testExamples()).map(({ vectors }, at) => ({
    ...trees.test[at]!,
    vectors,
  }));
  return { tally: await subject.tally([probe], examples), run };
}

export const words: ControlStudy['words'] = () => ({
  label: 'control task',
  explanation:
    'A probe of the same layer on meaningless trees, which it can only memorise. This margin is the selectivity. Random weights have some too, so it shows nothing by itself.',
});
