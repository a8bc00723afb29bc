// What a solver is given, and what it returns.
import type { EngineOptions } from '@mathlens/compute';
import type { Labelled } from './batches.ts';
import type { ProbeShape } from '../objectives/distance-probe.ts';
import type { ProbeEngine } from './engine.ts';
import type { Checkpoints } from './checkpoints.ts';
import type { ProbeSettings } from '../settings.ts';

/** What all seeds of one layer share. */
export interface Problem {
  train: readonly Labelled[];
  shape: ProbeShape;
  settings: ProbeSettings;
  engine: ProbeEngine;
  options: EngineOptions;
  /** The dev loss of a projection, [width, rank], of any rank. */
  devLoss(weights: Float32Array): Promise<number>;
  /** Gives a batch its targets under a projection, if the objective's depend on that. */
  relabel?(weights: Float32Array, batch: readonly Labelled[]): Promise<Labelled[]>;
  fullRank?: boolean;
  checkpoints: Checkpoints;
}

export interface Solution {
  /** [width, rank] */
  weights: Float32Array;
  devLosses: number[];
  /** The epoch of the weights, counted from 1. */
  bestEpoch: number;
}

export interface Solver {
  solve(seed: number, onProgress: (share: number) => void): Promise<Solution>;
  release?(): Promise<void>;
}
