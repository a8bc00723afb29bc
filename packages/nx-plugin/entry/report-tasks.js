// Loaded into Nx by `mathlens start`, which it tells of each task's end, cached or not. Nx has no
// public hook for that, so this reaches into its life cycle: check it after an upgrade of Nx.
import { createRequire } from 'node:module';
import process from 'node:process';
import { clearTimeout, setTimeout } from 'node:timers';

const require = createRequire(import.meta.url);
const lifeCycle = require('nx/src/tasks-runner/life-cycle').CompositeLifeCycle.prototype;
const { startTasks, endTasks, endCommand } = lifeCycle;

const send = (task, event) =>
  new Promise((sent) => {
    process.send({ mathlens: { project: task.target.project, ...event } }, sent);
  });

/** Nx starts a cached task too, and ends it sooner than this. */
const lookUpMs = 1000;
const starts = new Map();

// The workers tell of a start at once, but they have no channel if Nx isolates its plugins.
lifeCycle.startTasks = function (tasks, metadata) {
  for (const task of tasks)
    starts.set(task.id, setTimeout(send, lookUpMs, task, { kind: 'started' }).unref());
  return startTasks.call(this, tasks, metadata);
};

lifeCycle.endTasks = async function (results, metadata) {
  for (const { task, status, code, terminalOutput } of results) {
    clearTimeout(starts.get(task.id));
    await send(task, { kind: 'result', status, code, output: terminalOutput ?? '' });
  }
  return endTasks.call(this, results, metadata);
};

// Nx's closing list of the failed and skipped tasks joins the rest of its log, on stdout.
lifeCycle.endCommand = async function (summary) {
  const { write } = process.stderr;
  process.stderr.write = process.stdout.write.bind(process.stdout);
  try {
    await endCommand.call(this, summary);
  } finally {
    process.stderr.write = write;
  }
};

// If `mathlens start` is killed, these pipes break, and Nx must live on to stop its tasks.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
