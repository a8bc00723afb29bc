// The views of an experiment's record.
import { premiseViews } from './premise-views.ts';
import { probingViews } from './probing-views.ts';
import type { ExperimentRecord } from './record.ts';
import { runSentence, type View } from './views.ts';

export const experimentViews: Record<string, View<ExperimentRecord>> = {
  run: ({ run, results: { engine = 'onnx-cpu' } }) =>
    `${runSentence(run)} The engine was \`${engine}\`.`,
  ...probingViews,
  ...premiseViews,
};
