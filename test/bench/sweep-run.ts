// Probes every layer of a model in this process, and prints how long each stage took: sweep-run.ts SETTINGS
import { join } from 'node:path';
import { runExperiment } from '@mathlens/experiment';
import { model, splitOf } from './data.ts';

const { folder, formulas, arithmetic } = JSON.parse(process.argv[2]!);
const stages = { embed: 0, probe: 0 };
const start = performance.now();
let taskStart = start;
await runExperiment(
  {
    version: 1,
    data: { dataset: 'math-se', ...splitOf(formulas) },
    models: [model],
    arithmetic,
    seeds: [1],
    controls: false,
  },
  {
    out: join(folder, 'out'),
    watcher: {
      onPlan() {},
      onEvent({ task, kind }) {
        if (kind === 'started') taskStart = performance.now();
        if (kind !== 'ended') return;
        const seconds = (performance.now() - taskStart) / 1000;
        console.error(`${task}: ${seconds.toFixed(0)} s`);
        for (const stage of ['embed', 'probe'] as const)
          if (task.startsWith(stage)) stages[stage] += seconds;
      },
    },
  },
);
const seconds = (performance.now() - start) / 1000;
const megabytes = Math.round(process.resourceUsage().maxRSS / 1024);
console.log(JSON.stringify({ seconds, ...stages, megabytes }));
