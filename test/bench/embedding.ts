import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { model } from './data.ts';
import {
  inTurns,
  ours,
  peer,
  percent,
  printTable,
  times,
  type Bench,
  type Measurement,
} from './measure.ts';

const count = 2000;

export const rateOf = ({ gigaflop, seconds }: Measurement): number => gigaflop! / seconds;

export function benchProducts({ rounds }: Bench): void {
  const rates = inTurns(rounds, {
    'ONNX Runtime': () => ours('product', {}),
    PyTorch: () => peer('product', {}),
  });
  printTable(
    'A 2048 × 768 × 768 matrix product',
    ['', 'GFLOP/s'],
    Object.entries(rates).map(([name, found]) => [name, Math.round(rateOf(found))]),
  );
}

export function benchEmbedding({ folder, rounds }: Bench): void {
  const store = join(folder, 'empty-store');
  const settings = { folder, count, ...model };
  const { product, mathlens, sorted } = inTurns(rounds, {
    product: () => ours('product', {}),
    mathlens() {
      rmSync(store, { recursive: true, force: true });
      return ours('embed', settings, { MATHLENS_CACHE: store });
    },
    sorted: () => peer('encoder', { ...settings, batch: 32 }),
  });
  const alone = peer('encoder', { ...settings, batch: 1 });
  const rows = Object.entries({
    mathlens,
    'transformers, sorted by length': sorted,
    'transformers, one at a time (one run)': alone,
  });
  printTable(
    `From ${count} formulas to stored vectors, with loading the model. Tokenizing is ${mathlens.tokenizing!.toFixed(2)} s of ours`,
    ['', 'Seconds', 'Against ours', `Share of ${Math.round(rateOf(product))} GFLOP/s`, 'Peak MB'],
    rows.map(([name, { seconds, megabytes }]) => [
      name,
      seconds.toFixed(1),
      times(seconds, mathlens.seconds),
      percent(mathlens.gigaflop! / seconds / rateOf(product)),
      megabytes,
    ]),
  );
}
