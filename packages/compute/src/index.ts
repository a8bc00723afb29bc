export { adamScalars, adamStep, type AdamState } from './adam.ts';
export { InputError } from './errors.ts';
export { attention, gelu, layerNorm, sameAs, segmentMask } from './layers.ts';
export {
  compile,
  compileOnDemand,
  runtimeVersion,
  type EngineOptions,
  type Numbers,
  type Program,
  type Programs,
} from './program.ts';
export type { Progress } from './progress.ts';
export { graphDigest, type Definition, type InputSpec } from './trace.ts';
