import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { copyWorkspace, sampleFormulas as formulas } from './workspace.ts';

const experiment = `version: 1
data: { formulas: formulas.txt }
models: [{ untrained: { blocks: 1, width: 16 } }]
layers: [0]
seeds: [1, 2]
controls: false
probe: { rank: 8, maxEpochs: 2 }
`;

test(
  'without the hub, start says so and runs offline, and a broken experiment fails alone',
  { timeout: 400_000 },
  () => {
    const { folder, write, nx, start } = copyWorkspace();
    write('pipelines/starter/experiment.yaml', readFileSync('pipelines/starter/experiment.yaml'));
    const withNotice = experiment.replace(
      'formulas.txt',
      'formulas.jsonl, fields: [latex, absent]',
    );
    const records = formulas.slice(0, 70).map((latex) => JSON.stringify({ latex }));
    write('pipelines/offline/experiment.yaml', withNotice);
    write('pipelines/offline/formulas.jsonl', records.join('\n'));
    write('pipelines/broken/experiment.yaml', experiment.replace('seeds', 'seds'));

    const { status, stdout, stderr, log } = start();
    expect(status, log).toBe(0);
    expect(stderr).toContain('could not be fetched from the hub');
    expect(stdout).toMatch(/untrained \(control\)[^]*chain baseline/);
    expect(stderr).toMatch(/^6 tasks ran in /m);
    expect(log).not.toMatch(/NX|nx run|task\.js/);
    expect(log.match(/No file has a field named absent/g)).toHaveLength(1);
    expect(existsSync(/Report: (.*)/.exec(stdout)[1])).toBe(true);
    expect(existsSync(join(folder, 'pipelines/starter/out'))).toBe(false);

    const again = start('offline');
    expect(again.stdout).toBe(stdout);
    expect(again.stderr).toMatch(
      /^No file has a field named absent\.\nAll 6 tasks came from the cache\.\n$/,
    );

    const broken = nx('broken');
    expect(broken.status).toBe(1);
    expect(broken.log.match(/mathlens: .*/g)).toEqual([
      'mathlens: pipelines/broken/experiment.yaml, line 5: unknown key "seds". Did you mean "seeds"?',
    ]);
  },
);

/** One that has ended is listed as a zombie, until it is reaped. */
const isRunning = (pid) =>
  /^[^Z]/.test(
    spawnSync('ps', ['-o', 'stat=', '-p', String(pid)])
      .stdout.toString()
      .trim(),
  );

test.for(['SIGTERM', 'SIGKILL'])('no process outlives a start that gets %s', async (signal) => {
  const { folder, command, env, read, write } = copyWorkspace();
  write('pipelines/own/experiment.yaml', experiment);
  write('pipelines/own/formulas.txt', formulas.slice(0, 70).join('\n'));
  // A task that is busy for ever, and tells its own and Nx's process ids.
  write(
    'packages/experiment/src/stages/sample.ts',
    `import { writeFileSync } from 'node:fs';
export function run() {
  writeFileSync('pids.json', JSON.stringify([process.pid, process.ppid]));
  for (;;) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
}`,
  );
  const start = spawn(process.execPath, [command, 'start', 'own'], {
    cwd: folder,
    env: env(),
    stdio: 'ignore',
  });
  const pids = await vi.waitFor(() => JSON.parse(read('pids.json')), { timeout: 100_000 });
  onTestFinished(() => pids.filter(isRunning).forEach((pid) => process.kill(pid, 'SIGKILL')));
  start.kill(signal);
  const [status] = await once(start, 'exit');
  expect(status).toBe(signal === 'SIGTERM' ? 143 : null);
  await vi.waitFor(() => expect(pids.filter(isRunning)).toEqual([]), { timeout: 15_000 });
});
