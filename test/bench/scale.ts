import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { drawTrees } from './data.ts';
import { ours, printTable, type Bench } from './measure.ts';

/** Needs 23 GB of disk. */
export async function benchScale(bench: Bench): Promise<void> {
  const rows: (string | number)[][] = [];
  for (const seventh of [1000, 10_000]) {
    const folder = join(bench.folder, 'scale');
    const env = { MATHLENS_CACHE: folder };
    mkdirSync(folder);
    await drawTrees(folder, { train: 5 * seventh, dev: seventh, test: seventh });
    const found = [
      ours('embed', { folder }, env),
      ours('probe', { folder, layer: 8, probe: {} }, env),
    ];
    rows.push([
      7 * seventh,
      ...found.flatMap(({ seconds, megabytes }) => [seconds.toFixed(1), megabytes]),
    ]);
    rmSync(folder, { recursive: true });
  }
  printTable(
    'Growth with the corpus, one run each',
    ['Formulas', 'Embedding, seconds', 'Peak MB', 'One probe, seconds', 'Peak MB'],
    rows,
  );
}
