// Erasure asks whether a model uses the trees that it holds: it removes them, and measures its loss.
import type { Erasure, NoErasure } from '../erasure/findings.ts';
import { erasureFinding, erasureTable } from '../erasure/view.ts';
import type { ExtraProbeStudy, StudyOption, StudyTask, Subject } from './study.ts';

export const kind = 'extraProbe';
export const order = 35;
export const option = {
  flag: '--erase [rank]',
  help: "erase the probe's subspace at the best layer, and measure the model's own loss (default rank: the probe's, at most 64)",
  schema: (z) =>
    z
      .union([z.boolean(), z.int().nonnegative()], 'expected true, false or a rank')
      .default(false)
      .describe(
        "The model's own loss without the probe's subspace. A number gives the subspace's rank.",
      ),
} satisfies StudyOption;
export const task: StudyTask = {
  description: "Erase the probe's subspace, and measure the loss,",
  needs: ['model', 'training'],
};

/** A probe after each of three removals. A loss with none, with the probe's, and with ten draws. */
export const cost = { probes: 3, losses: 12 };

export const obstacle: ExtraProbeStudy['obstacle'] = async (source, rank) => {
  if ('activations' in source)
    return `${source.activations} is a file of activations. Erasure runs the model itself.`;
  const { erasureObstacle } = await import('../erasure/measure.ts');
  return erasureObstacle(source, rank as true | number);
};

export async function run(subject: Subject, rank: true | number): Promise<Erasure | NoErasure> {
  const { measureErasure } = await import('../erasure/measure.ts');
  return measureErasure(subject, rank);
}

export const csv = 'erasure.csv';

export const words: ExtraProbeStudy['words'] = () => ({
  label: 'erasure',
  explanation:
    'Erasure removes a subspace from the states of a formula’s pieces, runs the remaining blocks, and measures the model’s own loss. Rise is the loss less that with nothing erased, and the probe’s excess is the loss without the probe’s subspace less that of the row, each with a 95% interval that is paired by formula. A random row gives the mean ± standard deviation of its draws. The fair control is the one of the same variance, which leaves what the probe reads where it can.',
});

export const show = ((found: Erasure | NoErasure, model) =>
  'obstacle' in found
    ? { notice: `Erasure did not run. ${found.obstacle}` }
    : {
        table: erasureTable(found),
        finding: erasureFinding(found, model),
        ofEveryModel: true,
      }) satisfies ExtraProbeStudy['show'];
