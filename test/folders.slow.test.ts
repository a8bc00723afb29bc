// What an experiment's folder is called, and what it holds, must not change a result.
import { existsSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { copyWorkspace, quickStart, sampleFormulas as formulas } from './workspace.ts';

const experiment = (data) => `version: 1
data: ${data}
models: [{ untrained: { blocks: 1, width: 16 } }]
layers: [1]
seeds: [1]
controls: false
probe: { rank: 4, maxEpochs: 1 }`;
const small = experiment('{ dataset: sample, train: 5, dev: 5, test: 5 }');

test('a name that Nx would read as a pattern is refused', { timeout: 400_000 }, async () => {
  const { folder, write, launch } = copyWorkspace();
  const names = ['tiny(2)', 'lr[3]', 'a{b', 'why?', '!new'];
  for (const name of names) write(`pipelines/${name}/experiment.yaml`, small);
  const { status, log } = await launch('*', quickStart);
  expect(status).toBe(1);
  for (const name of names) {
    expect(log).toContain(`in the name ${name} for a pattern`);
    expect(existsSync(join(folder, 'pipelines', name, 'out'))).toBe(false);
  }
});

test('under any other name, a hit restores the outputs', { timeout: 400_000 }, async () => {
  const { read, write, launch } = copyWorkspace();
  const names = ['lr=1e-3, run #2!', "@Gödel's $HOME+a|b", 'tag:v1.2 & 50%~"x"'];
  const samples = () => names.map((name) => read(`pipelines/${name}/out/stages/sample.json`));
  for (const name of names) write(`pipelines/${name}/experiment.yaml`, small);
  const first = await launch('*', quickStart, 'sample');
  expect(first.status, first.log).toBe(0);
  const computed = samples();
  for (const name of names) write(`pipelines/${name}/out/stages/sample.json`, 'Another run');
  const { log } = await launch('*', quickStart, 'sample');
  expect(log).toContain('for 6 out of 6 tasks');
  expect(samples()).toEqual(computed);
});

test("the experiment's own folder can hold its formulas", { timeout: 400_000 }, async () => {
  const { read, write, launch, folder } = copyWorkspace();
  async function run(target) {
    const { status, log, ran } = await launch('own', quickStart, target);
    expect(status, log).toBe(0);
    return ran;
  }
  const drawn = () =>
    Object.values(JSON.parse(read('pipelines/own/out/stages/sample.json')).splits)
      .flat()
      .map(({ latex }) => latex);
  write('pipelines/own/experiment.yaml', experiment('{ formulas: [.] }'));
  write('pipelines/own/kept.txt', formulas.slice(0, 35).join('\n'));
  write('pipelines/own/removed.txt', formulas.slice(35, 70).join('\n'));
  await run();
  expect(await run()).toEqual([]);
  expect(drawn()).toHaveLength(70);
  rmSync(join(folder, 'pipelines/own/removed.txt'));
  await run('sample');
  expect(drawn().sort()).toEqual(formulas.slice(0, 35).sort());
});

test(
  'outputs that lie on another disk, behind a link, are restored',
  { timeout: 400_000 },
  async () => {
    const { folder, read, write, launch } = copyWorkspace();
    async function trees(seed) {
      write('pipelines/own/experiment.yaml', small.replace('test: 5', `test: 5, seed: ${seed}`));
      const { status, log } = await launch('own', quickStart, 'parse');
      expect(status, log).toBe(0);
      return read('../disk/stages/trees.json');
    }
    mkdirSync(join(folder, '../disk'));
    mkdirSync(join(folder, 'pipelines/own'), { recursive: true });
    symlinkSync(join(folder, '../disk'), join(folder, 'pipelines/own/out'));
    const first = await trees(1);
    expect(await trees(2)).not.toBe(first);
    expect(await trees(1)).toBe(first);
  },
);
