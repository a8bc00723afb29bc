export type { Arithmetic } from '@mathlens/compute/engines';
export { storeActivations } from './activations/store-activations.ts';
export type { Reading } from './compat.ts';
export { embed, type EmbedOptions, type Precision, type Vectors } from './encoder.ts';
export { exportEmbeddings } from './export.ts';
export type { Formula, Pooling, WrittenFormula } from './formula.ts';
export {
  checkpointFingerprint,
  HubUnreachable,
  modelSource,
  openCheckpoint,
  type Checkpoint,
  type ModelInfo,
  type ModelSettings,
  type ModelSource,
} from './model.ts';
export { residentEncoder, type ResidentEncoder } from './resident.ts';
export {
  dropEmbeddings,
  loadLayer,
  loadVectors,
  storeEmbeddings,
  type EmbeddingManifest,
} from './store.ts';
export type { TokenizationCounts } from './tokenization.ts';
