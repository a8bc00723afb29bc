import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { scratchFolder } from '../../../test/scratch.ts';
import { definitionOf, planSubmission } from '../src/batches.ts';
import { digestsOf, validReceipt, writeReceipt } from '../src/receipts.ts';
import { readResources, resourcesFor, resourcesOfFlags } from '../src/resources.ts';
import { jobScript, sbatchOptions } from '../src/script.ts';
import { arrayLimitIn, readQueue } from '../src/commands.ts';

const needs = {
  parse: [],
  'embed-a': ['parse'],
  'probe-a-0': ['parse', 'embed-a'],
  'probe-a-1': ['parse', 'embed-a'],
  'embed-b': ['parse'],
  'probe-b-0': ['parse', 'embed-b'],
  aggregate: ['probe-a-0', 'probe-a-1', 'probe-b-0'],
};
const graph = (...done) =>
  Object.entries(needs).map(([name, dependsOn]) => ({
    name,
    dependsOn,
    work: JSON.stringify({ stage: name.split('-')[0] }),
    hash: dependsOn.every((before) => done.includes(before)) ? 'now' : undefined,
    receipt: done.includes(name) ? {} : undefined,
  }));
const live = (task, more = {}) => ({
  id: `job-of-${task}`,
  task,
  definition: definitionOf(graph().find(({ name }) => name === task)),
  state: 'waiting',
  ...more,
});
const arrays = ({ batches }) => batches.map(({ tasks }) => tasks.map(({ name }) => name).join(' '));
const embedded = ['parse', 'embed-a', 'embed-b'];

describe('planning', () => {
  test("a model's probes share an array, which waits for that model alone", () => {
    const plan = planSubmission(graph('parse'), [], 1001);
    expect(arrays(plan)).toEqual([
      'embed-a embed-b',
      'probe-a-0 probe-a-1',
      'probe-b-0',
      'aggregate',
    ]);
    expect(plan.batches.map(({ after }) => after)).toEqual([
      [],
      ['embed-a'],
      ['embed-b'],
      needs.aggregate,
    ]);
  });

  test.each([
    ['MaxArraySize = 1001', ['probe-a-0 probe-a-1 probe-b-0']],
    ['MaxArraySize            = 2', ['probe-a-0 probe-a-1', 'probe-b-0']],
    [
      'MaxArraySize = 9\nSchedulerParameters = a,max_array_tasks=2',
      ['probe-a-0 probe-a-1', 'probe-b-0'],
    ],
    ['MaxArraySize = 0', ['probe-a-0', 'probe-a-1', 'probe-b-0']],
  ])('arrays keep to %j', (config, probes) => {
    const plan = planSubmission(graph(...embedded), [], arrayLimitIn(config));
    expect(arrays(plan)).toEqual([...probes, 'aggregate']);
  });

  test('jobs in the queue are kept, but not one that waits for a lost job', () => {
    const jobs = [
      live('probe-a-0', { state: 'running', hash: 'now' }),
      live('probe-b-0'),
      live('aggregate'),
    ];
    const plan = planSubmission(graph(...embedded), jobs, 1001);
    expect([...plan.queued.keys()]).toEqual(['probe-a-0', 'probe-b-0']);
    expect([arrays(plan), plan.outdated]).toEqual([['probe-a-1', 'aggregate'], [jobs[2]]]);
  });

  test.each([
    ['began on other inputs', { state: 'running', hash: 'then' }],
    ['has other settings', { state: 'running', definition: 'other' }],
    ['is being stopped', { state: 'doomed' }],
  ])('a job that %s must be gone before its successor starts', (_, change) => {
    const plan = planSubmission(graph('parse', 'embed-b'), [live('embed-a', change)], 1001);
    const context = { jobName: 'name', logs: '/100%', ids: new Map([['embed-a', '7_1']]) };
    const [embed, probes] = plan.batches
      .slice(0, 2)
      .map((batch) => sbatchOptions(batch, resourcesFor(batch, []), context));
    expect(embed).toContain('--dependency=afterany:job-of-embed-a');
    expect(probes).toEqual(
      expect.arrayContaining([
        '--array=0-1',
        '--dependency=afterok:7_1',
        '--output=/100%%/%A_%a.log',
      ]),
    );
  });

  test('a machine without Slurm is told so', async () => {
    vi.stubEnv('PATH', scratchFolder());
    onTestFinished(() => vi.unstubAllEnvs());
    await expect(readQueue()).rejects.toThrow('squeue is not on the PATH');
  });
});

test
  .skipIf(process.platform === 'win32')
  .each(["it's", 'a b', '$(touch x)', '`touch x`', '"\\', 'a\nb', '*', '-é;~'])(
  'a job script keeps %j as text',
  (text) => {
    const root = join(scratchFolder(), text);
    mkdirSync(root);
    const show = 'console.log(JSON.stringify([process.env.KEPT, ...process.argv.slice(1)]))';
    const command = [process.execPath, '-e', show, '--', text];
    const script = jobScript(['first', text, 'last'], { root, command, env: { KEPT: text } });
    const env = { ...process.env, SLURM_ARRAY_TASK_ID: '1' };
    const shown = execFileSync('sh', { input: script, env, encoding: 'utf8' });
    expect([JSON.parse(shown), readdirSync(root)]).toEqual([[text, text, text], []]);
  },
);

describe('resources', () => {
  function read(text) {
    const folder = scratchFolder();
    writeFileSync(join(folder, 'slurm.yaml'), text);
    return readResources(folder);
  }

  test('flags overrule the file, and a stage overrules all stages', async () => {
    const file = await read(
      'partition: cpu\ntime: 30\nsbatch: [--qos=long]\nstages:\n  embed: { partition: gpu, time: 1:00:00, cpus: 2 }',
    );
    const flags = resourcesOfFlags({
      cpus: ['3'],
      memory: ['embed=1G', '2G'],
      sbatch: ['embed=--constraint=a'],
    });
    expect(resourcesFor({ stage: 'embed', engine: 'onnx-cuda' }, [file, flags])).toEqual({
      partition: 'gpu',
      time: '1:00:00',
      cpus: 3,
      memory: '1G',
      gpus: 1,
      sbatch: ['--qos=long', '--constraint=a'],
    });
    expect(resourcesFor({ stage: 'probe', engine: 'onnx-cpu' }, [file, flags])).toEqual({
      partition: 'cpu',
      time: '30',
      cpus: 3,
      memory: '2G',
      gpus: 0,
      sbatch: ['--qos=long'],
    });
  });

  test('memory can be left out, for sites that reject the option', async () => {
    const asked = (settings) =>
      sbatchOptions(
        { tasks: [{}], after: [], replaces: [] },
        resourcesFor({ stage: 'probe' }, [settings]),
        { jobName: 'a', logs: 'logs', ids: new Map() },
      ).filter((option) => option.startsWith('--mem'));
    expect(asked({})).toEqual(['--mem=8G']);
    expect(asked(await read('memory: none'))).toEqual([]);
    expect(asked(resourcesOfFlags({ memory: ['none'] }))).toEqual([]);
  });

  test.each([
    ['cpus: 1\nmemory: 16', 'line 2: memory: give a size such as'],
    ['stages:\n  embedd: {}', 'line 2: unknown key "stages.embedd": the keys here are sample,'],
    ['stages:\n  embed:\n    cpus: 0', 'line 3: stages.embed.cpus: give a whole number from 1'],
    ['sbatch: [--array=1-3]', 'mathlens must control this option'],
    ['sbatch: [-p gpu]', 'give a long option'],
    ['version: 2', 'this release reads version 1'],
    ['time: [', 'slurm.yaml, line 1'],
    ['time: *soon', 'slurm.yaml: '],
    ['- cpus', 'the keys here are version,'],
  ])('%j is refused', (text, message) => expect(read(text)).rejects.toThrow(message));

  test('a wrong flag is named', () => {
    expect(() => resourcesOfFlags({ time: ['soon'] })).toThrow('--time soon: give minutes');
    expect(() => resourcesOfFlags({ gpus: ['embd=1'] })).toThrow('there is no stage embd');
  });
});

test('a receipt holds for its own hash and files only', async () => {
  const root = scratchFolder();
  const base = join(root, 'own');
  const write = (path, text) => writeFileSync(join(base, 'out', path), text);
  const task = { name: 'probe', hash: '1', files: ['own/out/layer-0/seed-1'] };
  const holds = async (hash = '1') =>
    Boolean(await validReceipt({ root, base }, { ...task, hash }));
  mkdirSync(join(base, 'out/layer-0'), { recursive: true });
  write('layer-0/seed-1', 'weights');
  await writeReceipt(base, 'probe', { hash: '1', files: await digestsOf(root, task.files) });
  expect([await holds(), await holds('2')]).toEqual([true, false]);
  write('layer-0/seed-1', 'WEIGHTS');
  expect(await holds()).toBe(false);
  rmSync(join(base, 'out/layer-0/seed-1'));
  expect(await holds()).toBe(false);
  write('layer-0/seed-1', 'weights');
  expect(await holds()).toBe(true);
  write('slurm/receipts/probe.json', '{');
  expect(await holds()).toBe(false);
});
