// A probe trained with the parser loss, in place of the loss on all distances.
import type { ProbeRun } from '@mathlens/probe';
import type { ProbeRow } from '@mathlens/report/results';
import type { ExtraProbeStudy, StudyOption, StudyTask, Subject } from './study.ts';

interface Found {
  run: ProbeRun;
}

export const kind = 'extraProbe';
export const order = 10;
export const option = {
  flag: '--parser',
  help: 'add a probe of the best layer with the parser loss',
  schema: (z) => z.boolean().default(false).describe('A probe trained with the parser loss.'),
} satisfies StudyOption;
export const task: StudyTask = {
  description: 'Train a probe with the parser loss',
  needs: ['training', 'savedProbe'],
};

export async function run(subject: Subject): Promise<Found> {
  const { trainProbes } = await import('@mathlens/probe');
  const options = { ...subject.training(), loss: 'parser' as const };
  const { probe, run } = (await trainProbes(await subject.examples(), options))[0]!;
  await subject.save(probe);
  return { run };
}

export const words: ExtraProbeStudy['words'] = () => ({
  explanation: 'The parser loss asks only that the gold tree be the shortest.',
});

export function show({ run: { test } }: Found): { rows: ProbeRow[] } {
  return { rows: [{ probe: 'parser loss', scores: { uuas: test.uuas, dspr: test.dspr } }] };
}
