// A worker: a process that runs one task after another, so that libraries are loaded only once.
import { setImmediate } from 'node:timers/promises';
import { stderrProgress, type Progress } from '@mathlens/core/progress';
import type { Assignment, WorkerMessage } from './messages.ts';
import { runTask } from './run-task.ts';

/** A worker that holds more after a task ends, which alone is sure to give its memory back. */
const mostIdleBytes = 2 ** 30;
const progressIntervalMs = 200;

const send = (message: WorkerMessage): boolean => process.send!(message);

/** Text goes the way of the messages, so that it cannot arrive after its task's end. */
function forwardOutput(stream: NodeJS.WriteStream): void {
  stream._writev = undefined;
  stream._write = (chunk: Buffer | string, _, done) => {
    send({ kind: 'output', text: chunk.toString() });
    done();
  };
}

function taskProgress(): Progress {
  const print = stderrProgress();
  let sentAt = 0;
  return (label, done, total) => {
    print(label, done, total);
    if (Date.now() - sentAt < progressIntervalMs) return;
    sentAt = Date.now();
    send({ kind: 'progress', label, done, total });
  };
}

async function holdsLittle(): Promise<boolean> {
  if (process.memoryUsage.rss() <= mostIdleBytes) return true;
  // Buffers are freed a turn after their collection.
  globalThis.gc?.();
  await setImmediate();
  globalThis.gc?.();
  return process.memoryUsage.rss() <= mostIdleBytes;
}

async function work(task: Assignment): Promise<void> {
  const success = await runTask(task, taskProgress());
  // A failure may leave work under way, and a GPU's runtime keeps its memory and its threads.
  const onCpu = (task.work.engine ?? 'onnx-cpu') === 'onnx-cpu';
  send({ kind: 'ended', success, reusable: success && onCpu && (await holdsLittle()) });
}

export function serveTasks(): (task: Assignment) => Promise<void> {
  forwardOutput(process.stdout);
  forwardOutput(process.stderr);
  return work;
}
