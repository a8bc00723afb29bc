export { embed, type EmbedOptions, type Precision } from './encoder.ts';
export { exportEmbeddings } from './export.ts';
export {
  HubUnreachable,
  modelSource,
  openCheckpoint,
  type Checkpoint,
  type ModelInfo,
  type ModelSource,
} from './model.ts';
export { loadLayer, storeEmbeddings, type EmbeddingManifest } from './store.ts';
