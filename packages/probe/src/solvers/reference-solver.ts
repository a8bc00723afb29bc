import { adamScalars } from '@mathlens/compute/adam';
import { inBatches } from '@mathlens/compute/packing';
import { seededRandom, shuffled, uniformValues } from '@mathlens/core/random';
import { freshState, type ProbeState } from './engine.ts';
import { scheduleAfter } from './schedule.ts';
import type { Problem, Solver } from './solver.ts';

/** The protocol of Hewitt and Manning. Progress is reported as if it never stopped early. */
export function referenceSolver({
  train,
  shape,
  settings,
  engine,
  devLoss,
  relabel,
  checkpoints,
}: Problem): Solver {
  return {
    async solve(seed, onProgress) {
      const random = seededRandom('probe', seed);
      const start = uniformValues(shape.width * shape.rank, 0.05, random);
      const saved = await checkpoints.read(seed);
      let state: ProbeState = saved ?? freshState(start);
      let best = saved?.best ?? start;
      const devLosses = [...(saved?.devLosses ?? [])];
      for (
        let epoch = 0, step = 0;
        epoch < settings.maxEpochs && !scheduleAfter(devLosses).stop;
        epoch++
      ) {
        // An epoch that is done is still shuffled, so that the next ones get the same batches.
        const batches = inBatches(shuffled(train, random), settings.batchSize);
        if (epoch < devLosses.length) {
          step += batches.length;
          continue;
        }
        onProgress(epoch / settings.maxEpochs);
        const rate = settings.learningRate * scheduleAfter(devLosses).rateFactor;
        for (const batch of batches) {
          const labelled = relabel ? await relabel(state.weights, batch) : batch;
          state = await engine.step(state, labelled, adamScalars(rate, ++step));
        }
        devLosses.push(await devLoss(state.weights));
        if (scheduleAfter(devLosses).best === epoch) best = state.weights;
        await checkpoints.record(seed, { ...state, best, devLosses: [...devLosses] });
      }
      return { weights: best, devLosses, bestEpoch: scheduleAfter(devLosses).best + 1 };
    },
  };
}
