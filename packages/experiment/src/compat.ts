// Released names of things that are called otherwise.
import type { PredictedTree } from './tree-reader.ts';

export type TreeReading = PredictedTree;
