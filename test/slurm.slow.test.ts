import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, cpSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { fixture, scratchFolder } from './scratch.ts';
import { copyWorkspace } from './workspace.ts';

const formulas = readFileSync('datasets/sample/formulas.txt', 'utf8')
  .split('\n')
  .filter((line) => line.length < 50);

const installed = (program) =>
  [...process.env.PATH.split(':'), '/usr/sbin'].some((path) => existsSync(join(path, program)));
const lacking = ['slurmctld', 'slurmd', 'sbatch', 'munged'].filter((name) => !installed(name));

async function freePorts() {
  const servers = [createServer(), createServer()];
  await Promise.all(servers.map((server) => once(server.listen(0, '127.0.0.1'), 'listening')));
  const ports = servers.map((server) => String(server.address().port));
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

async function startSlurm() {
  const folder = scratchFolder();
  const script = spawn('sh', ['test/slurm-cluster.sh', folder, ...(await freePorts())], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const ended = once(script, 'exit');
  onTestFinished(async () => {
    script.stdin.end();
    await ended;
    vi.unstubAllEnvs();
  }, 60_000);
  expect(String(await Promise.race([once(script.stdout, 'data'), ended]))).toBe('ready\n');
  vi.stubEnv('SLURM_CONF', join(folder, 'slurm.conf'));
}

const queue = () => execFileSync('squeue', ['-h', '-r', '-o', '%i'], { encoding: 'utf8' });

async function until(condition) {
  while (!condition()) await sleep(200);
}

function workspaceWith(experiment) {
  const workspace = copyWorkspace();
  const { folder, write } = workspace;
  const base = join(folder, 'pipelines/own');
  cpSync(fixture('tiny-bert'), join(base, 'model'), { recursive: true });
  write('pipelines/own/formulas.txt', formulas.slice(0, 70).join('\n'));
  write('pipelines/own/experiment.yaml', experiment);
  const env = () => ({
    ...process.env,
    MATHLENS_CACHE: join(folder, '.store'),
    HF_HUB_CACHE: join(folder, '.hub'),
  });
  /** `jobs` holds the id of each task that was submitted. */
  function submit(...args) {
    const { status, stdout, stderr } = spawnSync(
      process.execPath,
      ['packages/cli/bin/mathlens.js', 'submit', 'own', ...args],
      { cwd: folder, env: env(), encoding: 'utf8' },
    );
    const lines = [...stdout.matchAll(/^(\S+)\t(.*)$/gm)];
    const jobs = Object.fromEntries(lines.map(([, id, task]) => [task, id]));
    return { status, stdout, stderr, jobs, tasks: Object.keys(jobs).sort() };
  }
  const has = (path) => existsSync(join(base, 'out', path));
  const read = (path) => readFileSync(join(base, 'out', path), 'utf8');
  const receipts = () =>
    readdirSync(join(base, 'out/slurm/receipts'))
      .map((file) => file.replace('.json', ''))
      .sort();
  return { ...workspace, base, env, submit, has, read, receipts };
}

const experiment = (models) => `version: 1
data: { formulas: formulas.txt }
models: ${models}
layers: [0, 1, 2]
seeds: [1]
controls: false
keepEmbeddings: false
probe: { rank: 4, maxEpochs: 2 }
`;
const probes = [0, 1, 2].map((layer) => `probe-model-layer-${layer}`);

test('Slurm runs an experiment past a killed job', { timeout: 1_200_000 }, async ({ skip }) => {
  if (lacking.length > 0) skip(`Slurm is not installed: ${lacking.join(', ')} not found.`);
  if (process.getuid() !== 0) skip("Slurm's daemons need root.");
  const { folder, base, write, nx, submit, has, read, receipts } = workspaceWith(
    experiment('[./model, ./broken]'),
  );
  await startSlurm();
  cpSync(fixture('tiny-bert'), join(base, 'broken'), { recursive: true });
  write('pipelines/own/broken/model.safetensors', 'These are no weights.');
  write('pipelines/own/slurm.yaml', 'cpus: 1\nstages: { probe: { time: 17 } }\n');

  const dry = submit('--dry-run');
  expect(dry.stdout, dry.stderr).toMatch(/^# sbatch .*-probe-.* --array=0-1 .* --time=17$/m);
  expect([queue(), has('.')]).toEqual(['', false]);

  const refused = submit('--partition', 'absent');
  expect([refused.status, queue()]).toEqual([1, '']);
  expect(refused.stderr).toMatch(/Slurm did not take sample.*invalid partition/);

  const first = submit();
  expect(first.tasks, first.stderr).toEqual(dry.tasks);
  expect(first.tasks).toHaveLength(14);
  // The cluster's arrays hold two tasks.
  expect(probes.map((task) => first.jobs[task].split('_')[1])).toEqual(['0', '1', undefined]);
  const again = submit();
  expect([again.status, again.tasks], again.stderr).toEqual([0, []]);

  await until(() => has(`slurm/started/${probes[1]}.json`) || !queue());
  execFileSync('scancel', ['--signal=KILL', '--full', first.jobs[probes[1]]]);
  await until(() => !queue());
  expect(read(`slurm/logs/${first.jobs['embed-broken']}.log`)).toMatch(/mathlens: .*broken/);
  expect(receipts()).toEqual(['embed-model', 'parse', probes[0], probes[2], 'sample']);

  const second = submit('--without', 'broken');
  expect(second.tasks, second.stderr).toEqual(['aggregate', 'drop-model', probes[1], 'report']);
  await until(() => !queue());
  expect(submit('--without', 'broken').stderr).toContain('9 done, 0 already queued or running, 0');
  expect(readdirSync(join(folder, '.store/embeddings'))).toEqual([]);
  const results = read('results.json');

  vi.stubEnv('MATHLENS_WITHOUT', 'broken');
  const computed = () => {
    const { status, log, ran } = nx('own');
    expect(status, log).toBe(0);
    return ran.filter((task) => !log.includes(`${task} was computed on the cluster.`));
  };
  // Deleting embeddings is never cached.
  expect(computed()).toEqual(['drop-model']);
  rmSync(join(base, 'out'), { recursive: true });
  expect([nx('own').ran, read('results.json')]).toEqual([['drop-model'], results]);
  expect(submit().stderr).toContain('9 done, 0 already queued or running, 0');

  for (const path of ['pipelines/own/out', '.nx', '.store'])
    rmSync(join(folder, path), { recursive: true });
  expect(computed()).toHaveLength(9);
  expect(read('results.json')).toBe(results);
});

test('a job whose inputs have changed is never adopted', { timeout: 1_200_000 }, async () => {
  const { folder, base, env, write, edit, nx, has, receipts } = workspaceWith(
    experiment('[{ folder: ./model, layers: [1] }]'),
  );
  async function job(task, meanwhile) {
    rmSync(join(base, 'out/slurm/started'), { recursive: true, force: true });
    const entry = 'packages/nx-plugin/entry/cluster.js';
    const child = spawn(process.execPath, [entry, 'job', 'own', task], { cwd: folder, env: env() });
    const closed = once(child, 'close');
    let log = '';
    child.stderr.on('data', (chunk) => (log += chunk));
    while (meanwhile && !has(`slurm/started/${task}.json`) && child.exitCode === null)
      await sleep(20);
    meanwhile?.();
    return (await closed)[0] === 0 ? 'done' : log;
  }
  const data = (from) =>
    write('pipelines/own/formulas.txt', formulas.slice(from, from + 70).join('\n'));
  const adopted = () => {
    const { status, log } = nx('own');
    expect(status, log).toBe(0);
    return [...log.matchAll(/([\w-]+) was computed on the cluster/g)].map(([, task]) => task);
  };

  const undone = () => [data(5), data(0)];
  expect(await job('sample', undone)).toContain('changed while sample ran');
  expect(await job('parse')).toContain('parse needs sample, which is out of date');
  expect(await job('sample')).toBe('done');
  const editSource = () => edit('experiment/src/stages/parse.ts');
  expect(await job('parse', editSource)).toContain('changed while parse ran');
  expect(receipts()).toEqual(['sample']);

  for (const task of ['parse', 'embed-model', probes[1]]) expect(await job(task)).toBe('done');
  // After the jobs: a damaged output, and another checkpoint. Only the sample still holds.
  appendFileSync(join(base, 'out/stages/trees.json'), ' ');
  cpSync(fixture('tiny-roberta'), join(base, 'model'), { recursive: true });
  expect(adopted()).toEqual(['sample']);
});
