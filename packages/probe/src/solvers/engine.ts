// Runs a probe's training step and predictions on batches of formulas.
import { compileOnDemand, type EngineOptions } from '@mathlens/compute';
import type { AdamState } from '@mathlens/compute/adam';
import { inBatches } from '@mathlens/compute/packing';
import {
  arrange,
  blockOf,
  packTargets,
  packVectors,
  type Example,
  type Labelled,
  type Grid,
} from './batches.ts';
import {
  distancesDefinition,
  stepDefinition,
  type ProbeShape,
} from '../objectives/distance-probe.ts';
import { objectiveOf } from '../objectives/objectives.ts';

export type ProbeState = AdamState<Float32Array>;

export function freshState(weights: Float32Array): ProbeState {
  return {
    weights,
    momentum: new Float32Array(weights.length),
    secondMoment: new Float32Array(weights.length),
  };
}

/** The compiled programs of one shape of probe, which all its seeds share. */
export interface ProbeEngine {
  step(state: ProbeState, batch: readonly Labelled[], scalars: Float32Array): Promise<ProbeState>;
  /** Each formula's n × n matrix of squared distances. `weights` may be of any rank. */
  predict(weights: Float32Array, examples: readonly Example[]): Promise<Float32Array[]>;
  release(): Promise<void>;
}

const formulasPerPrediction = 50;

export function probeEngine(shape: ProbeShape, options: EngineOptions): ProbeEngine {
  const steps = compileOnDemand((grid: Grid) => stepDefinition(grid, shape), options);
  const predictions = compileOnDemand(
    ({ rank, ...grid }: Grid & { rank: number }) => distancesDefinition(grid, { ...shape, rank }),
    options,
  );
  return {
    async step(state, batch, scalars) {
      const layout = arrange(batch);
      const vectors = packVectors(batch, layout, shape.width);
      const targets = packTargets(
        batch.map(({ gold }) => gold),
        layout,
        objectiveOf(shape).power,
      );
      return (await steps.run(layout.grid, {
        ...state,
        ...targets,
        vectors,
        scalars,
      })) as ProbeState;
    },
    async predict(weights, examples) {
      const matrices: Float32Array[] = [];
      for (const batch of inBatches(examples, formulasPerPrediction)) {
        const layout = arrange(batch);
        const vectors = packVectors(batch, layout, shape.width);
        const rank = weights.length / shape.width;
        const { distances } = await predictions.run({ ...layout.grid, rank }, { vectors, weights });
        const first = matrices.length;
        for (const { item, corner } of layout.places) {
          const size = batch[item]!.heads.length;
          matrices[first + item] = blockOf(
            distances as Float32Array,
            corner,
            size,
            layout.grid.length,
          );
        }
      }
      return matrices;
    },
    async release() {
      await steps.release();
      await predictions.release();
    },
  };
}
