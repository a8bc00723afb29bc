import { expect, onTestFinished, test, vi } from 'vitest';
import { openPool } from '../src/workers/pool.ts';

function toyPool() {
  const pool = openPool(new URL('toy-worker.js', import.meta.url));
  onTestFinished(pool.close);
  async function run(name, { COLOUR = 'red', signal, onOutput } = {}) {
    let log = '';
    const onMessage = ({ text }) => void ((log += text), onOutput?.());
    const task = { name, root: process.cwd() };
    const success = await pool.run({ task, env: { COLOUR }, signal, onMessage });
    return { success, log, pid: parseInt(log) };
  }
  return { run, close: pool.close };
}

const ends = (pid) =>
  vi.waitFor(() => expect(() => process.kill(pid, 0)).toThrow('ESRCH'), { timeout: 30_000 });

test('a worker takes the next task, unless it is busy, spent or of another environment', async () => {
  const { run, close } = toyPool();
  const first = await run('small');
  const [again, beside] = await Promise.all([run('large'), run('small')]);
  expect([again.pid === first.pid, beside.pid === first.pid]).toEqual([true, false]);
  await ends(first.pid);

  const blue = await run('small', { COLOUR: 'blue' });
  expect(blue.log).toContain('blue');
  expect(await run('fail')).toMatchObject({ success: false, pid: beside.pid });
  close();
  await ends(blue.pid);
});

test('a killed worker fails its own task, and says so', async () => {
  const { run } = toyPool();
  const [crashed, beside] = await Promise.all([run('crash'), run('small')]);
  expect(crashed).toMatchObject({
    success: false,
    log: expect.stringMatching(
      /^Last words.\nmathlens: The process of crash was killed by SIGKILL/,
    ),
  });
  expect([beside.success, (await run('small')).success]).toEqual([true, true]);
});

test('a task that is stopped takes its busy worker with it', async () => {
  const stop = new AbortController();
  const options = { signal: stop.signal, onOutput: () => stop.abort() };
  const { success, pid } = await toyPool().run('hang', options);
  expect(success).toBe(false);
  await ends(pid);
});
