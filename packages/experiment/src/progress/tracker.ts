// The time that a whole run has left. Each task has a guess of its seconds, and the tasks that have
// run tell how far off the guesses of their kind are. Tasks that run at once share the clock equally.
import { isDownload } from '@mathlens/core/progress';
import type { TaskEvent } from './events.ts';
import { leastSeconds, type ExpectedTask } from './expected-tasks.ts';

export interface RunState {
  tasks: { all: number; done: number; cached: number; failed: number };
  /** Since the first task that did not come from the cache. */
  secondsSpent: number;
  /** Unknown until a task runs. */
  secondsLeft?: number;
  /** What the task that has run longest is at. */
  doing?: string;
}

/** Times are in seconds, from any origin. */
export interface RunTracker {
  record(event: TaskEvent, now: number): void;
  state(now: number): RunState;
}

/** What a task last reported on. `first` is where it stood at the first report. */
interface Job {
  label: string;
  share: number;
  seconds: number;
  first: { share: number; seconds: number };
}

interface Tracked extends ExpectedTask {
  status: 'waiting' | 'running' | 'ran' | 'cached' | 'failed';
  spent: number;
  /** The part of `spent` that says nothing of the machine's speed. */
  downloading: number;
  /** Whether it was seen part of the way through its work. */
  worked: boolean;
  job?: Job;
}

/** A job's rate is believed after this long. */
const settledSeconds = 1;

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
const isDownloading = ({ job }: Tracked): boolean =>
  job !== undefined && isDownload(job.label) && job.share < 1;
const workedFor = (task: Tracked): number => task.spent - task.downloading;

/** The seconds that a task's present job has left, at its rate so far. */
function jobLeft({ job, spent }: Tracked): number | undefined {
  if (!job) return undefined;
  const [gained, took] = [job.share - job.first.share, job.seconds - job.first.seconds];
  if (gained <= 0 || took < settledSeconds) return undefined;
  const sinceReport = spent - job.seconds;
  const atReport = (took / gained) * (1 - job.share);
  return Math.max(atReport - sinceReport, atReport / 2);
}

/** The same, if that job is all that the task has to do. */
const measuredLeft = (task: Tracked): number | undefined =>
  task.steady && task.worked && !isDownload(task.job!.label) ? jobLeft(task) : undefined;

/** How many seconds a task took for how many of its guess, if that says anything of others. */
function evidenceOf(task: Tracked): { took: number; guess: number }[] {
  const took = workedFor(task);
  if (task.status === 'running') {
    const left = measuredLeft(task);
    return left === undefined ? [] : [{ took, guess: (task.seconds * took) / (took + left) }];
  }
  // Embeddings and probes that were in the store already took no work.
  const fromStore = task.steady && !task.worked && task.seconds > 4 * leastSeconds;
  return task.status === 'ran' && !fromStore ? [{ took, guess: task.seconds }] : [];
}

/** Real seconds for each guessed one. `prior` counts for `weight` of the guesses of `tasks`. */
function paceOf(tasks: Tracked[], prior: number, weight: number): number {
  const evidence = tasks.flatMap(evidenceOf);
  const priorGuess = weight * sum(tasks.map(({ seconds }) => seconds));
  const took = sum(evidence.map((one) => one.took));
  const guess = sum(evidence.map((one) => one.guess));
  return (took + prior * priorGuess) / (guess + priorGuess);
}

function taskLeft(task: Tracked, pace: number): number {
  const measured = measuredLeft(task);
  if (measured !== undefined) return measured;
  // A task that has outlasted its guess is still not done.
  const guessed = Math.max(task.seconds * pace - workedFor(task), workedFor(task) / 4);
  const ofJob = jobLeft(task) ?? 0;
  return isDownloading(task) ? guessed + ofJob : Math.max(guessed, ofJob);
}

/**
 * The tasks that have run or should. Nx looks a task up only when its turn comes, so until then one
 * is taken for cached if its outputs are there and nothing before it runs. When such a task runs
 * after all, a setting has changed, and the others of its kind will run too. Embeddings are the
 * exception, since each model has its own files.
 */
function tasksWithWork(tasks: Tracked[]): Tracked[] {
  const [running, failed, changed] = [new Set<string>(), new Set<string>(), new Set<string>()];
  for (const { name, kind, status, dependsOn, hasOutputs } of tasks) {
    if (status === 'failed' || dependsOn.some((other) => failed.has(other))) failed.add(name);
    if (status === 'cached' || failed.has(name)) continue;
    const looksCached = hasOutputs && !dependsOn.some((other) => running.has(other));
    if (looksCached && status !== 'waiting' && kind !== 'embed') changed.add(kind);
    if (!looksCached || status !== 'waiting' || changed.has(kind)) running.add(name);
  }
  return tasks.filter(({ name }) => running.has(name));
}

function secondsLeft(all: Tracked[]): number {
  const tasks = tasksWithWork(all);
  const overall = paceOf(tasks, 1, 0.2);
  const kinds = [...new Set(tasks.map(({ kind }) => kind))];
  return sum(
    kinds.flatMap((kind) => {
      const alike = tasks.filter((task) => task.kind === kind);
      const pace = paceOf(alike, overall, 0.01);
      return alike.filter(({ status }) => status !== 'ran').map((task) => taskLeft(task, pace));
    }),
  );
}

function noteProgress(task: Tracked, label: string, share: number): void {
  const here = { share, seconds: task.spent };
  const goesOn = task.job?.label === label && share >= task.job.share;
  task.job = { label, ...here, first: goesOn ? task.job!.first : here };
  if (share < 1 && !isDownload(label)) task.worked = true;
}

function doingOf(task: Tracked): string {
  if (!isDownloading(task)) return task.name;
  return `${Math.floor(100 * task.job!.share)}% ${task.job!.label}`;
}

/** `expected` has each task after those that it depends on. */
export function trackRun(expected: readonly ExpectedTask[]): RunTracker {
  const tasks = expected.map((task): Tracked => ({
    ...task,
    status: 'waiting',
    spent: 0,
    downloading: 0,
    worked: false,
  }));
  const byName = new Map(tasks.map((task) => [task.name, task]));
  const running = new Set<Tracked>();
  let began: number | undefined;
  /** The time up to which the clock is shared out. A pause between tasks goes to the next. */
  let sharedUntil = 0;

  function shareClock(now: number): void {
    if (running.size === 0) return;
    const each = (now - sharedUntil) / running.size;
    for (const task of running) {
      task.spent += each;
      if (isDownloading(task)) task.downloading += each;
    }
    sharedUntil = now;
  }
  const counted = (...statuses: Tracked['status'][]): number =>
    tasks.filter(({ status }) => statuses.includes(status)).length;

  return {
    record(event, now) {
      const task = byName.get(event.task);
      if (!task || !['waiting', 'running'].includes(task.status)) return;
      shareClock(now);
      if (event.kind === 'ended') {
        task.status = event.outcome;
        running.delete(task);
        return;
      }
      if (began === undefined) began = sharedUntil = now;
      task.status = 'running';
      running.add(task);
      shareClock(now);
      if (event.kind === 'progress' && event.total > 0)
        noteProgress(task, event.label, event.done / event.total);
    },
    state(now) {
      shareClock(now);
      const shown = [...running].find(isDownloading) ?? [...running][0];
      return {
        tasks: {
          all: tasks.length,
          done: counted('ran', 'cached'),
          cached: counted('cached'),
          failed: counted('failed'),
        },
        secondsSpent: now - (began ?? now),
        secondsLeft: began === undefined ? undefined : secondsLeft(tasks),
        doing: shown && doingOf(shown),
      };
    },
  };
}
