// A training run is one model of the results. It holds its last step, and the others as `earlier`.
import type { ModelResult } from './results.ts';

/** Every step of a model from the first on. A model without steps is its own only one. */
export const stepsOf = (result: ModelResult): ModelResult[] => [...(result.earlier ?? []), result];

export const hasSteps = ({ model }: ModelResult): boolean => model.step !== undefined;

export const nameWithStep = ({ name, step }: { name: string; step?: number }): string =>
  step === undefined ? name : `${name} (step ${step})`;

/** The columns that begin a CSV record. There is a `step` only if one of `all` has steps. */
export function modelColumns(
  { model }: ModelResult,
  all: readonly ModelResult[],
): { model: string; step?: number | null } {
  return { model: model.name, ...(all.some(hasSteps) && { step: model.step ?? null }) };
}
