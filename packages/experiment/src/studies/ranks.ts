// Distance probes of other ranks show how many dimensions the trees take up.
import type { ProbeRun } from '@mathlens/probe';
import type { ProbeRow } from '@mathlens/report/results';
import type { StudyOption, StudyTask, Subject } from './study.ts';

interface Found {
  rank: number;
  run: ProbeRun;
}

export const kind = 'extraProbe';
export const order = 30;
export const option = {
  flag: '--ranks <list>',
  help: 'add a probe of the best layer for each of these ranks',
  schema: (z) =>
    z
      .array(z.int().positive())
      .refine((ranks) => new Set(ranks).size === ranks.length, 'a rank is listed twice')
      .default([])
      .describe('A distance probe of each of these ranks.'),
} satisfies StudyOption;
export const task: StudyTask = {
  description: 'Train a probe of another rank',
  needs: ['training'],
};

export function variants(ranks: number[]): { name: string; value: number }[] {
  return ranks.toSorted((a, b) => a - b).map((rank) => ({ name: `rank-${rank}`, value: rank }));
}

export async function run(subject: Subject, rank: number): Promise<Found> {
  const { trainProbes } = await import('@mathlens/probe');
  const training = subject.training();
  const options = { ...training, settings: { ...training.settings, rank }, fullRank: true };
  const { run } = (await trainProbes(await subject.examples(), options))[0]!;
  return { rank, run };
}

export function show(found: Found[]): { rows: ProbeRow[] } {
  const rows = found.map(({ rank, run: { test } }) => ({
    probe: `rank ${rank}`,
    scores: { uuas: test.uuas, dspr: test.dspr },
  }));
  return { rows };
}
