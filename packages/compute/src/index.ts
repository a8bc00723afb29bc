export { adamScalars, adamStep, type AdamState } from './adam.ts';
export { InputError } from '@mathlens/core/errors';
export { attention, gelu, layerNorm, linear, sameAs, segmentMask } from './layers.ts';
export {
  engineNames,
  type EngineName,
  type EngineOptions,
  type Numbers,
  type Program,
} from './engines/engines.ts';
export { runtimeVersion } from './engines/onnx-engine.ts';
export { compile, compileOnDemand, engineVersion, type Programs } from './engines/program.ts';
export type { Progress } from '@mathlens/core/progress';
export { graphDigest, type Definition, type InputSpec } from './trace/trace.ts';
