// A depth probe reads how far each token is from the root, and so gives the edges a direction.
import type { DepthScores, ProbeRun } from '@mathlens/probe';
import type { ProbeRow } from '@mathlens/report/results';
import type { ExtraProbeStudy, StudyOption, StudyTask, Subject } from './study.ts';

interface Found {
  run: ProbeRun<DepthScores>;
  /** The share of tokens that get their head from the distance and depth probes together. */
  directed: number;
}

export const kind = 'extraProbe';
export const order = 20;
export const option = {
  flag: '--depth',
  help: 'add a depth probe of the best layer',
  schema: (z) =>
    z.boolean().default(false).describe('A depth probe, and directed trees from both probes.'),
} satisfies StudyOption;
export const task: StudyTask = {
  description: 'Train a depth probe',
  needs: ['training', 'savedProbe'],
};

export async function run(subject: Subject): Promise<Found> {
  const { directedScore, predictDepths, predictDistances, trainDepthProbes } =
    await import('@mathlens/probe');
  const examples = await subject.examples();
  const { probe, run } = (await trainDepthProbes(examples, subject.training()))[0]!;
  const distanceProbe = (await subject.probes())[0]!;
  const distances = await predictDistances(distanceProbe, examples.test, subject.engine);
  const depths = await predictDepths(probe, examples.test, subject.engine);
  const directed = directedScore(
    examples.test.map(({ heads }, at) => ({
      heads,
      distances: distances[at]!,
      depths: depths[at]!,
    })),
  );
  await subject.save(probe);
  return { run, directed };
}

export const words: ExtraProbeStudy['words'] = () => ({
  explanation:
    'A depth probe reads each token’s depth: Root is the share of roots found, NSpr the rank correlation of the depths, and Directed the share of tokens that get their head from the distance and depth probes together.',
});

export const columns = { root_accuracy: 'Root', nspr: 'NSpr', directed: 'Directed' };

export function show({ run: { test }, directed }: Found): { rows: ProbeRow[] } {
  const scores = { root_accuracy: test.root, nspr: test.nspr, directed };
  return { rows: [{ probe: 'depth', scores }] };
}
