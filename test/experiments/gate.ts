// How often `compare` passes two runs that differ only in their seeds, on real formulas, and whether
// it fails a model against its untrained twin. It leaves each run's results in --out.
//
//   node --import tsx test/experiments/gate.ts --out gate --seeds 24 --layers 2,3,4
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { compareResults } from '@mathlens/report/compare';
import { readResults, writeResults, type Results } from '@mathlens/report/results';
import { planExperiment } from '../../packages/experiment/src/plan/plan.ts';
import type { Task } from '../../packages/experiment/src/plan/task.ts';
import { runWork } from '../../packages/experiment/src/run.ts';
import { checkExperiment } from '../../packages/experiment/src/schema/experiment.ts';

const { values: options } = parseArgs({
  options: {
    model: { type: 'string', default: 'sentence-transformers/all-MiniLM-L6-v2' },
    sizes: { type: 'string', default: '1000,200,300' },
    layers: { type: 'string', default: '2,3,4' },
    seeds: { type: 'string', default: '24' },
    out: { type: 'string', default: 'gate' },
    threads: { type: 'string' },
  },
});
const numbers = (list: string): number[] => list.split(',').map(Number);
const [train, dev, test] = numbers(options.sizes);
const context = { base: '.', out: options.out, threads: Number(options.threads) || undefined };

function ofTwin(task: Task): Task {
  if (task.stage !== 'embed' && task.stage !== 'probe') return task;
  const { slug, source } = task.settings.model;
  const model = { slug, source: { ...source, randomWeights: 0 } };
  return { ...task, settings: { ...task.settings, model } } as Task;
}

/** The stages that are not named keep their outputs of the run before. */
async function resultsOf(seeds: number[], stages: string[], twin = false): Promise<Results> {
  const experiment = checkExperiment({
    version: 1,
    data: { dataset: 'math-se', train, dev, test },
    models: [options.model],
    layers: numbers(options.layers),
    seeds,
    probe: { rank: 32 },
    controls: false,
  });
  for (const task of await planExperiment(experiment, context.base))
    if ([...stages, 'probe', 'aggregate'].includes(task.stage))
      await runWork(twin ? ofTwin(task) : task, context);
  const results = await readResults(join(context.out, 'results.json'));
  await writeResults(join(context.out, `${twin ? 'twin' : 'seeds'}-${seeds.join()}.json`), results);
  return results;
}

function printPasses(what: string, pairs: [Results, Results][]): void {
  const passed = (significant: boolean): number =>
    pairs.filter((pair) => !compareResults(...pair, { significant }).failed).length;
  console.log(
    `${what}: of ${pairs.length} pairs, ${passed(false)} pass, and ${passed(true)} with --significant`,
  );
}

const twin = await resultsOf([1], ['sample', 'parse', 'embed'], true);
for (const size of [1, 3]) {
  const runs: Results[] = [];
  for (let first = 1; first + size - 1 <= Number(options.seeds); first += size) {
    const seeds = Array.from({ length: size }, (_, at) => first + at);
    runs.push(await resultsOf(seeds, first === 1 ? ['embed'] : []));
  }
  const pairs = runs.flatMap((run, at) =>
    runs.slice(at + 1).map((other): [Results, Results] => [run, other]),
  );
  printPasses(`${size} seeds a run, against other seeds`, pairs);
  printPasses(
    `${size} seeds a run, against the twin`,
    runs.map((run) => [run, twin]),
  );
}
