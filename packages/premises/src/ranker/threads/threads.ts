// Shares the parts of a job among worker threads. The caller works too, and needs no `await`.
import { availableParallelism } from 'node:os';
import {
  MessageChannel,
  receiveMessageOnPort,
  Worker,
  type MessagePort,
} from 'node:worker_threads';

export interface ThreadOptions {
  /** By default, all cores. The result is the same for any number. */
  threads?: number;
}

/** Work in parts, each of which gives the same result on any thread. */
export interface Job<Input, Result> {
  /** Returns the function that does a part. */
  prepare: (input: Input) => (part: number) => Result;
  /** The address of a module that exports `prepare` under the function's own name. */
  module: () => string;
  /** The input as a worker gets it: plain data, with large arrays in shared memory. */
  pack: (input: Input) => Input;
}

/** Each thread holds its own copy of a library's texts and terms, so memory sets a limit. */
const mostThreads = 16;

/** How many threads to use for `work`, if starting one pays only for `leastShare` of it. */
export function threadsFor(
  work: number,
  leastShare: number,
  threads: number = availableParallelism(),
): number {
  return Math.max(1, Math.min(threads, mostThreads, Math.floor(work / leastShare)));
}

/** A copy that workers read without one of their own. */
export function inSharedMemory<T extends Int32Array | Float32Array | Uint8Array>(array: T): T {
  const Kind = array.constructor as new (buffer: SharedArrayBuffer) => T;
  const copy = new Kind(new SharedArrayBuffer(array.byteLength));
  copy.set(array);
  return copy;
}

/** Zeros that every thread can read and write. */
export function sharedArray<T>(
  Kind: { new (buffer: SharedArrayBuffer): T; BYTES_PER_ELEMENT: number },
  length: number,
): T {
  return new Kind(new SharedArrayBuffer(length * Kind.BYTES_PER_ELEMENT));
}

/** Starts a worker that prepares the job as `work`, and runs `script`, which can name the keys of `data`. */
export function startWorker(
  job: { prepare: { name: string }; module: () => string },
  script: string,
  data: { input: unknown; port?: MessagePort } & Record<string, unknown>,
): Worker {
  const module = new URL(job.module());
  module.search = '';
  // A checkout's modules are TypeScript, and a worker does not inherit the loader that reads them.
  const isCheckout = new URL(import.meta.url).pathname.endsWith('.ts');
  const loader = isCheckout ? import.meta.resolve('tsx/esm/api') : undefined;
  const workerData = { loader, module: module.href, name: job.prepare.name, ...data };
  const source = `import('node:worker_threads').then(async ({ workerData }) => {
    const { ${Object.keys(workerData).join()} } = workerData;
    if (loader) (await import(loader)).register({ tsconfig: false });
    const work = (await import(module))[name](input);
    ${script}
  });`;
  const transferList = data.port ? [data.port] : [];
  const worker = new Worker(source, { eval: true, execArgv: [], workerData, transferList });
  return worker.on('error', ({ message }: Error) =>
    process.emitWarning(`A thread of the ranker failed, and the others did its work. ${message}`),
  );
}

const postingParts =
  'for (let part; (part = Atomics.add(next, 0, 1)) < parts; ) port.postMessage([part, work(part)]);';

/**
 * The results of parts 0 to `parts` − 1. The caller never waits: when no part is left to take, it
 * repeats those that are still out. So a worker that is slow to start, or dies, cannot hold it up.
 */
export function inParts<Input, Result>(
  job: Job<Input, Result>,
  input: Input,
  { parts, threads }: { parts: number; threads: number },
  onDone?: (count: number) => void,
): Result[] {
  // The first part that no thread has taken.
  const next = sharedArray(Int32Array, 1);
  const results = new Map<number, Result>();
  const channels = Array.from({ length: threads - 1 }, () => new MessageChannel());
  const packed = threads > 1 ? job.pack(input) : input;
  const workers = channels.map(({ port2: port }) =>
    startWorker(job, postingParts, { input: packed, parts, next, port }),
  );
  try {
    const work = job.prepare(input);
    let missing = 0;
    while (results.size < parts) {
      while (results.has(missing)) missing++;
      const taken = Atomics.add(next, 0, 1);
      const part = taken < parts ? taken : missing;
      results.set(part, work(part));
      for (const { port1 } of channels) {
        for (let sent; (sent = receiveMessageOnPort(port1));)
          results.set(...(sent.message as [number, Result]));
      }
      onDone?.(results.size);
    }
  } finally {
    for (const worker of workers) void worker.terminate();
    for (const { port1 } of channels) port1.close();
  }
  return Array.from({ length: parts }, (_, part) => results.get(part)!);
}
