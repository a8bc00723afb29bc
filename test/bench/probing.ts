import { join } from 'node:path';
import { seededRandom, shuffled, uniformValues } from '@mathlens/core/random';
import { writeTensors } from '@mathlens/core/safetensors';
import { referenceSettings } from '@mathlens/probe';
import { allOf, drawTrees, examplesOf, splitOf } from './data.ts';
import { inTurns, ours, peer, printTable, times, type Bench, type Measurement } from './measure.ts';

/** The peer gets the start and the batches of our seed 1, so that chance does not part the two. */
async function shareLayer(folder: string, layer: number): Promise<void> {
  const examples = await examplesOf(folder, layer);
  const all = allOf(examples);
  const { rank, maxEpochs } = referenceSettings;
  const width = all[0]!.vectors.length / all[0]!.heads.length;
  const random = seededRandom('probe', 1);
  const start = uniformValues(width * rank, 0.05, random);
  const orders = Array.from({ length: maxEpochs }, () =>
    shuffled([...examples.train.keys()], random),
  );
  const tensors = {
    vectors: {
      dtype: 'F16' as const,
      shape: [all.reduce((sum, { heads }) => sum + heads.length, 0), width],
    },
    start: { dtype: 'F32' as const, shape: [width, rank] },
    orders: { dtype: 'I32' as const, shape: [maxEpochs, examples.train.length] },
  };
  await writeTensors(join(folder, 'layer.safetensors'), { tensors, metadata: {} }, async (put) => {
    let written = 0;
    for (const { vectors } of all) {
      await put('vectors', written, vectors);
      written += vectors.length;
    }
    await put('start', 0, start);
    await put('orders', 0, Int32Array.from(orders.flat()));
  });
}

/** The reference protocol takes minutes, so it runs once a layer. Its many epochs even out the noise. */
export async function benchProbes(
  { folder, rounds }: Bench,
  formulas: number,
  layers: readonly number[],
): Promise<void> {
  const { train, test } = await drawTrees(folder, splitOf(formulas));
  ours('embed', { folder });
  let hewitt: Measurement | undefined;
  for (const layer of layers) {
    await shareLayer(folder, layer);
    hewitt ??= peer('probe', { folder, way: 'differences', epochs: 1 });
    const solve = (solver: string): Measurement =>
      ours('probe', { folder, layer, probe: { solver } });
    const tuned = peer('probe', { folder, way: 'gram', epochs: referenceSettings.maxEpochs });
    const { fast } = inTurns(rounds, { fast: () => solve('fast') });
    const rows = Object.entries({ fast, reference: solve('reference'), 'PyTorch, tuned': tuned });
    const scaled = hewitt.training! * tuned.epochs!;
    printTable(
      `One probe of rank 768 on layer ${layer}, trained on ${train.length} formulas and tested on ${test.length}`,
      ['', 'Epochs', 'Dev loss', 'UUAS', 'DSpr', 'Seconds', 'Against fast', 'Peak MB'],
      [
        ...rows.map(([name, { epochs, loss, uuas, dspr, seconds, megabytes }]) => [
          name,
          epochs!,
          ...[loss, uuas, dspr].map((figure) => figure!.toFixed(4)),
          seconds.toFixed(1),
          times(seconds, fast.seconds),
          megabytes,
        ]),
        [
          'PyTorch, differences (scaled from one epoch)',
          tuned.epochs!,
          '',
          '',
          '',
          Math.round(scaled),
          times(scaled, fast.seconds),
          hewitt.megabytes,
        ],
      ],
    );
  }
}
