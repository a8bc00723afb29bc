// Threads that do the same parts of a job round after round, on arrays that they share.
import { sharedArray, startWorker } from './threads.ts';

/** The places of a team's counters: the parts that no thread has taken, those done, and those that threw. */
const [left, done, failed] = [0, 1, 2];

type Work = (part: number) => void;

/** Does parts until none is left to take. */
function takeParts(work: Work, counters: Int32Array): void {
  for (let count; (count = Atomics.load(counters, left)) > 0;) {
    if (Atomics.compareExchange(counters, left, count, count - 1) !== count) continue;
    try {
      work(count - 1);
    } catch (error) {
      Atomics.add(counters, failed, 1);
      throw error;
    } finally {
      Atomics.add(counters, done, 1);
      Atomics.notify(counters, done);
    }
  }
}

/** A worker's life. */
export function serveTeam(work: Work, counters: Int32Array): never {
  for (;;) {
    Atomics.wait(counters, left, 0);
    takeParts(work, counters);
  }
}

export interface Team {
  /** Returns when every part has been done once. */
  round(): void;
  release(): void;
}

/**
 * `job` is as for `inParts`, but its parts write into `input`, whose arrays must be in shared memory.
 * The caller works too, and waits only for a part that a worker has begun.
 */
export function teamOf<Input>(
  job: { prepare: (input: Input) => Work; module: () => string },
  input: Input,
  { parts, threads }: { parts: number; threads: number },
): Team {
  const counters = sharedArray(Int32Array, 3);
  const work = job.prepare(input);
  const workers = Array.from({ length: threads - 1 }, () =>
    startWorker(job, '(await import(team)).serveTeam(work, counters)', {
      ...{ input, counters },
      team: import.meta.resolve('./team.ts'),
    }),
  );
  return {
    round() {
      Atomics.store(counters, done, 0);
      Atomics.store(counters, left, parts);
      Atomics.notify(counters, left);
      takeParts(work, counters);
      for (let count; (count = Atomics.load(counters, done)) < parts;)
        Atomics.wait(counters, done, count);
      if (Atomics.load(counters, failed) > 0) throw new Error('A thread of the ranker failed.');
    },
    release() {
      for (const worker of workers) void worker.terminate();
    },
  };
}
