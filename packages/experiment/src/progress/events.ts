// What a run tells whoever shows it, be it through Nx or in one process.
import type { ExpectedTask } from './expected-tasks.ts';

/** `task` is the task's name in its experiment. */
export type TaskEvent = { task: string } & (
  | { kind: 'started' }
  | { kind: 'progress'; label: string; done: number; total: number }
  | { kind: 'ended'; outcome: 'ran' | 'cached' | 'failed' }
);

export interface RunWatcher {
  /** Called once, before any event. */
  onPlan(tasks: readonly ExpectedTask[]): void;
  onEvent(event: TaskEvent): void;
}
