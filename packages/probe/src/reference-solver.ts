import { adamScalars } from '@mathlens/compute';
import { inBatches } from '@mathlens/compute/packing';
import { seededRandom, shuffled, uniformValues } from '@mathlens/compute/random';
import { freshState } from './engine.ts';
import { judge } from './schedule.ts';
import type { Problem, Solver } from './solver.ts';

/** The protocol of Hewitt and Manning. Progress is told as if it took all its epochs. */
export function referenceSolver({
  train,
  shape,
  settings,
  engine,
  devLoss,
  relabel,
}: Problem): Solver {
  return {
    async solve(seed, onProgress) {
      const random = seededRandom('probe', seed);
      let weights = uniformValues(shape.width * shape.rank, 0.05, random);
      let state = freshState(weights);
      const devLosses: number[] = [];
      for (let epoch = 0, step = 0; epoch < settings.maxEpochs && !judge(devLosses).stop; epoch++) {
        onProgress(epoch / settings.maxEpochs);
        const rate = settings.learningRate * judge(devLosses).rateFactor;
        for (const batch of inBatches(shuffled(train, random), settings.batchSize)) {
          const labelled = relabel ? await relabel(state.weights, batch) : batch;
          state = await engine.step(state, labelled, adamScalars(rate, ++step));
        }
        devLosses.push(await devLoss(state.weights));
        if (judge(devLosses).best === epoch) weights = state.weights;
      }
      return { weights, devLosses, bestEpoch: judge(devLosses).best + 1 };
    },
  };
}
