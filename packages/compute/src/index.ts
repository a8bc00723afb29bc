import { adamStep as step } from './adam.ts';
import { withReleasedState } from './compat.ts';

export { adamScalars } from './adam.ts';
export type { AdamState } from './compat.ts';
export { InputError } from '@mathlens/core/errors';
export {
  attention,
  gelu,
  layerNorm,
  linear,
  rmsNorm,
  rotate,
  sameAs,
  segmentMask,
  type Rotation,
} from './layers.ts';
export {
  engineNames,
  type Arithmetic,
  type EngineName,
  type EngineOptions,
  type Numbers,
  type Program,
} from './engines/engines.ts';
export { runtimeVersion } from './engines/onnx-runtime.ts';
export { compile, compileOnDemand, engineVersion, type Programs } from './engines/program.ts';
export type { Progress } from '@mathlens/core/progress';
export { graphDigest, type Definition, type InputSpec } from './trace/trace.ts';

/** As released, with `energy` in its state. The one in `@mathlens/compute/adam` has `secondMoment`. */
export const adamStep = /* @__PURE__ */ withReleasedState(step);
