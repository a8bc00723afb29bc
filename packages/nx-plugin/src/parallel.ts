import { parseArgs } from 'node:util';

/** What `--parallel` says on a command line of Nx's, as `NX_PARALLEL` would say it. */
export function parallelFlag(args: string[]): string | undefined {
  const options = { parallel: { type: 'string' } } as const;
  const { parallel } = parseArgs({ args, options, strict: false }).values;
  if (parallel === 'false') return '1';
  return typeof parallel === 'string' && /^\d+%?$/.test(parallel) ? parallel : undefined;
}

/** Nx does not tell a task how many run beside it, which decides its share of the cores. */
export function passOnParallel(args: string[]): void {
  const parallel = parallelFlag(args);
  if (parallel) process.env.NX_PARALLEL = parallel;
}
