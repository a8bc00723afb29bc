// The executor of an experiment that cannot run. A sound one's tasks go through entry/task.js.

export interface ExecutorOptions {
  /** Says, as JSON, why the experiment cannot run. */
  fault: string;
}

export function execute({ fault }: ExecutorOptions): { success: false } {
  console.error(`mathlens: ${JSON.parse(fault)}`);
  return { success: false };
}
