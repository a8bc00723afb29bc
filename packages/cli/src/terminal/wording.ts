// The words for how far a run has come.
import { duration } from '@mathlens/core/progress';
import type { RunState } from '@mathlens/experiment/progress';

/** What a bar or a line of a log shows. The most needed words come first, as a line may be cut. */
export interface Status {
  /** From 0 to 1. */
  share: number;
  text: string;
}

const timeLeft = (seconds: number | undefined): string =>
  seconds === undefined ? '' : `, about ${duration(Math.max(1, seconds))} left`;

export function runStatus({ tasks, secondsSpent, secondsLeft, doing }: RunState): Status {
  const failed = tasks.failed > 0 ? `, ${tasks.failed} failed` : '';
  const progress = `${tasks.done}/${tasks.all} tasks${failed}${timeLeft(secondsLeft)}`;
  return {
    share: secondsSpent > 0 ? secondsSpent / (secondsSpent + (secondsLeft ?? 0)) : 0,
    text: doing ? `${progress}: ${doing}` : progress,
  };
}

/** For a download that comes before the tasks. */
export function jobStatus(label: string, share: number, secondsLeft?: number): Status {
  return { share, text: `${Math.floor(100 * share)}%${timeLeft(secondsLeft)}: ${label}` };
}

export function closingLine({ tasks: { done, cached } }: RunState, seconds: number): string {
  if (cached === done) return `All ${done} tasks came from the cache.`;
  const rest = cached > 0 ? `, and ${cached} came from the cache` : '';
  const ran = done - cached;
  return `${ran} ${ran === 1 ? 'task' : 'tasks'} ran in ${duration(seconds)}${rest}.`;
}
