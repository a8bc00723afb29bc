// A whole sweep at the size of the paper's experiment: from the corpus to the report.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { readResults } from '@mathlens/report/results';
import { printTable, script, type Bench } from './measure.ts';

/** At 70,000 formulas it needs 23 GB of disk. */
export async function benchSweep(
  bench: Bench,
  { formulas, arithmetic }: { formulas: number; arithmetic: string },
): Promise<void> {
  const folder = join(bench.folder, 'sweep');
  const settings = JSON.stringify({ folder, formulas, arithmetic });
  const { seconds, embed, probe, megabytes } = script('sweep-run.ts', [settings], {
    MATHLENS_CACHE: join(folder, 'store'),
  });
  const { probing } = await readResults(join(folder, 'out', 'results.json'));
  const { layers } = probing!.models[0]!;
  rmSync(folder, { recursive: true });
  const stages = {
    Embedding: embed!,
    [`${layers.length} probes`]: probe!,
    'Sampling, parsing, scores and the report': seconds - embed! - probe!,
    [`In all, with a peak of ${megabytes} MB`]: seconds,
  };
  printTable(
    `Every layer of bert-base-cased in ${arithmetic} on ${formulas.toLocaleString('en')} formulas, one run`,
    ['Work', 'Seconds'],
    Object.entries(stages).map(([name, time]) => [name, Math.round(time)]),
  );
  printTable(
    'Its test scores',
    ['Layer', 'UUAS', 'DSpr'],
    layers.map(({ layer, test }) => [
      layer,
      test.uuas.mean!.toFixed(3),
      test.dspr.mean!.toFixed(3),
    ]),
  );
}
