import { EventEmitter } from 'node:events';
import { PassThrough } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { watchNx } from '../src/watching/watch-nx.ts';

/** What a watcher is told of an Nx that puts these out. */
async function watched({ sent = [], stdout = '', stderr = '', status = 0, signal, stopped }) {
  const pipes = { stdout: new PassThrough(), stderr: new PassThrough() };
  const nx = Object.assign(new EventEmitter(), pipes);
  const [events, lines] = [[], []];
  const watcher = { onEvent: (one) => events.push(one), onMessage: (one) => lines.push(one) };
  const ended = watchNx(nx, watcher, () => Boolean(stopped));
  for (const event of sent) nx.emit('message', { mathlens: event });
  pipes.stdout.end(stdout);
  pipes.stderr.end(stderr);
  await setImmediate();
  nx.emit('exit', status, signal);
  nx.emit('close');
  await ended;
  return { events, lines };
}

const command = 'node packages/nx-plugin/entry/task.js';
const nonZero = `Warning: command "${command}" exited with non-zero status code`;
const result = (status, text) => ({
  project: 'own/sample',
  kind: 'result',
  status,
  code: Number(status === 'failure'),
  output: `\x1b[2m> \x1b[22m${command}\r\n\r\n${text}`,
});

test("a cached task's warning is passed on, without its old progress or Nx's log", async () => {
  const sent = [result('local-cache', 'Reading: 43%, about 5 s left\nSkipped: a+(b\n')];
  expect(await watched({ sent, stdout: 'NX Successfully ran' })).toEqual({
    events: [{ task: 'sample', kind: 'ended', outcome: 'cached' }],
    lines: ['Skipped: a+(b'],
  });
});

test("a user's fault stands alone, and a crash names its task", async () => {
  const failing = (text) => watched({ sent: [result('failure', text + nonZero)], status: 1 });
  expect((await failing('mathlens: No such file.\n')).lines).toEqual(['mathlens: No such file.']);
  expect((await failing('TypeError: x\n    at f\n')).lines).toEqual([
    'TypeError: x',
    '    at f',
    'mathlens: The task own/sample failed with status 1.',
  ]);
});

test("Nx's own failure is shown, whichever stream it was on", async () => {
  expect((await watched({ stderr: 'NX Bad graph\n', stdout: 'why\n', status: 1 })).lines).toEqual([
    'NX Bad graph',
    'why',
    'mathlens: Nx itself failed, with status 1.',
  ]);
  expect((await watched({ status: null, signal: 'SIGKILL' })).lines).toEqual([
    'mathlens: Nx was ended by SIGKILL.',
  ]);
});

test('tasks that the user stopped have not failed', async () => {
  const sent = [result('failure', 'mathlens: The process was killed by SIGINT.')];
  expect(await watched({ sent, status: 130, stopped: true })).toEqual({ events: [], lines: [] });
});
