import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { drawTrees } from './data.ts';
import { rateOf } from './embedding.ts';
import { ours, percent, printTable, type Bench } from './measure.ts';

/** Needs 23 GB of disk. */
export async function benchScale(bench: Bench): Promise<void> {
  const rows: (string | number)[][] = [];
  for (const seventh of [1000, 10_000]) {
    const folder = join(bench.folder, 'scale');
    const env = { MATHLENS_CACHE: folder };
    mkdirSync(folder);
    await drawTrees(folder, { train: 5 * seventh, dev: seventh, test: seventh });
    const before = rateOf(ours('product', {}));
    const embedding = ours('embed', { folder }, env);
    const rate = (before + rateOf(ours('product', {}))) / 2;
    const found = [embedding, ours('probe', { folder, layer: 8, probe: {} }, env)];
    rows.push([
      7 * seventh,
      `${percent(rateOf(embedding) / rate)} of ${Math.round(rate)}`,
      ...found.flatMap(({ seconds, megabytes }) => [seconds.toFixed(1), megabytes]),
    ]);
    rmSync(folder, { recursive: true });
  }
  printTable(
    'Growth with the corpus, one run each',
    [
      'Formulas',
      'Embedding, GFLOP/s',
      'Embedding, seconds',
      'Peak MB',
      'One probe, seconds',
      'Peak MB',
    ],
    rows,
  );
}
