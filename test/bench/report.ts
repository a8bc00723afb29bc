import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { writeResults } from '@mathlens/report/aggregation';
import { inTurns, printTable, script, type Bench } from './measure.ts';
import { madeUpResults } from './report-results.ts';

export async function benchReport(bench: Bench): Promise<void> {
  const folder = join(bench.folder, 'report');
  const names = Array.from({ length: 13 }, (_, at) => `some-laboratory/encoder-${at + 1}`);
  await writeResults(join(folder, 'results.json'), madeUpResults({ names, layers: 25, seeds: 5 }));
  const { stage } = inTurns(bench.rounds, { stage: () => script('report-stage.ts', [folder]) });
  const size = (file: string): string => (statSync(join(folder, file)).size / 1e6).toFixed(1);
  printTable(
    'The report of 13 models × 25 layers × 5 seeds, with controls and the largest explorer',
    ['Seconds', 'CPU seconds', 'Peak MB', 'report.html, MB', 'results.json, MB', 'Files'],
    [
      [
        stage.seconds.toFixed(1),
        stage.cpuSeconds!.toFixed(1),
        stage.megabytes,
        size('report.html'),
        size('results.json'),
        readdirSync(folder, { recursive: true }).filter((name) => name.includes('.')).length,
      ],
    ],
  );
}
