// Runs one job of mathlens's and prints its figures: ours.ts JOB SETTINGS
import { compile } from '@mathlens/compute';
import { seededRandom, uniformValues } from '@mathlens/core/random';
import { compileTraining, startingState } from '@mathlens/compute/training';
import { openCheckpoint, storeEmbeddings, type ModelSource } from '@mathlens/encoder';
import { trainProbes, type ProbeSettings } from '@mathlens/probe';
import * as tf from '@tensorflow/tfjs';
import { pieceAligner } from '../../packages/encoder/src/tokenizer/alignment.ts';
import { allOf, examplesOf, model, readShared, writeShared, type Trees } from './data.ts';
import { median } from './measure.ts';
import { starEpoch } from './star.ts';

interface Settings {
  threads: number;
  folder: string;
  int8?: boolean;
  blocks: number;
  /** Whether the vectors to probe are those of `peer_encoder.py`. */
  ofPeer?: boolean;
  /** In place of the usual model. */
  source?: ModelSource;
  layer: number;
  probe: Partial<ProbeSettings>;
}

async function timed<T>(work: () => Promise<T>): Promise<[seconds: number, result: T]> {
  const start = performance.now();
  const result = await work();
  return [(performance.now() - start) / 1000, result];
}

const jobs: Record<string, (settings: Settings) => Promise<object>> = {
  async product({ threads, int8 }) {
    const random = seededRandom('product');
    const [a, b] = [2048, 768].map((rows) => uniformValues(rows * 768, 0.06, random)) as [
      Float32Array,
      Float32Array,
    ];
    // Ten in a row, so that handing over the result does not count.
    const program = await compile(
      {
        inputs: { a: { shape: [2048, 768] }, b: { shape: [768, 768] } },
        constants: { b },
        int8Weights: int8 ? [{ name: 'b', unmixed: true }] : undefined,
        compute: ({ a, b }) => ({
          sum: tf.sum(Array.from({ length: 10 }).reduce<tf.Tensor>((x) => tf.matMul(x, b), a)),
        }),
      },
      { threads },
    );
    const all: number[] = [];
    while (all.length < 20) all.push((await timed(() => program.run({ a, b })))[0]);
    return { seconds: median(all), gigaflop: (10 * 2 * 2048 * 768 ** 2) / 1e9 };
  },

  async embed({ threads, folder, source = model }) {
    const formulas = allOf(readShared<Trees>(folder, 'trees')).map(({ tokens }) => tokens);
    const checkpoint = await openCheckpoint(source);
    await checkpoint.fetch();
    const [seconds, manifest] = await timed(() =>
      storeEmbeddings(checkpoint, formulas, { threads }),
    );
    writeShared(folder, 'manifest', manifest);
    const [tokenizing, pieces] = await timed(async () =>
      formulas.map(pieceAligner(await checkpoint.tokenizerFiles(), checkpoint.name)),
    );
    const { blocks, width, innerWidth } = checkpoint.config;
    // The dense layers on real pieces alone: padding and attention count as waste.
    const perPiece = 2 * blocks * (4 * width ** 2 + 2 * width * innerWidth);
    return {
      seconds,
      tokenizing,
      gigaflop: (perPiece * pieces.reduce((sum, { ids }) => sum + ids.length, 0)) / 1e9,
    };
  },

  async probe({ threads, folder, layer, probe }) {
    const examples = await examplesOf(folder, layer);
    const [seconds, [trained]] = await timed(() =>
      trainProbes(examples, { threads, settings: probe }),
    );
    const { dev, test, devLosses } = trained!.run;
    return {
      seconds,
      epochs: devLosses.length,
      loss: dev.loss,
      uuas: test.uuas,
      dspr: test.dspr,
      devUuas: dev.uuas,
      devDspr: dev.dspr,
    };
  },

  async scores({ threads, folder, blocks, ofPeer }) {
    const scores: Record<string, number> = {};
    const [seconds] = await timed(async () => {
      for (let layer = 0; layer <= blocks; layer++) {
        const [trained] = await trainProbes(await examplesOf(folder, layer, ofPeer), { threads });
        scores[`UUAS ${layer}`] = trained!.run.test.uuas ?? NaN;
        scores[`DSpr ${layer}`] = trained!.run.test.dspr ?? NaN;
      }
    });
    return { seconds, ...scores };
  },

  async star({ threads }) {
    const { model, pairs, random, settings } = await starEpoch();
    const [seconds] = await timed(async () => {
      const trainer = await compileTraining(model.loss, { threads });
      let [state, step] = [startingState(model.start), 0];
      for (const { batch } of model.batches(pairs, random))
        ({ state } = await trainer.step(state, batch, { ...settings, step: ++step }));
    });
    return { seconds };
  },
};

const figures = await jobs[process.argv[2]!]!(JSON.parse(process.argv[3]!));
console.log(
  JSON.stringify({ ...figures, megabytes: Math.round(process.resourceUsage().maxRSS / 1024) }),
);
