export type { RunWatcher, TaskEvent } from './events.ts';
export { expectedTasks, expectedTasksIn, type ExpectedTask } from './expected-tasks.ts';
export { trackRun, type RunState, type RunTracker } from './tracker.ts';
