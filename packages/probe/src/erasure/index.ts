export { lossEffects, type Effect, type LossEffects } from './effects.ts';
export { erased, meanState, secondMoment } from './states.ts';
export { erasureSubspaces, type Subspace, type Subspaces } from './subspaces.ts';
