import type { Stage, TaskContext, Work } from './task.ts';

interface StageModule {
  run(settings: never, context: TaskContext): Promise<void>;
}

/** A task loads only its own stage, which keeps its start quick. */
const stages: Record<Stage, () => Promise<StageModule>> = {
  sample: () => import('./stages/sample.ts'),
  parse: () => import('./stages/parse.ts'),
  embed: () => import('./stages/embed.ts'),
  probe: () => import('./stages/probe.ts'),
  choose: () => import('./stages/choose.ts'),
  examine: () => import('./stages/examine.ts'),
  drop: () => import('./stages/drop.ts'),
  pairs: () => import('./stages/pairs.ts'),
  tokenize: () => import('./stages/tokenize.ts'),
  train: () => import('./stages/train.ts'),
  evaluate: () => import('./stages/evaluate.ts'),
  aggregate: () => import('./stages/aggregate.ts'),
  report: () => import('./stages/report.ts'),
};

export async function runWork(
  { stage, settings, engine }: Work,
  context: TaskContext,
): Promise<void> {
  await (await stages[stage]()).run(settings as never, { ...context, engine });
}

export const stageNames = Object.keys(stages) as Stage[];
