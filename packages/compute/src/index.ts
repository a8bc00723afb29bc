export { adamScalars, adamStep, type AdamState } from './adam.ts';
export { InputError } from './errors.ts';
export { attention, gelu, layerNorm, linear, sameAs, segmentMask } from './layers.ts';
export {
  engineNames,
  type EngineName,
  type EngineOptions,
  type Numbers,
  type Program,
} from './engines.ts';
export { runtimeVersion } from './onnx-engine.ts';
export { compile, compileOnDemand, engineVersion, type Programs } from './program.ts';
export type { Progress } from './progress.ts';
export { graphDigest, type Definition, type InputSpec } from './trace.ts';
