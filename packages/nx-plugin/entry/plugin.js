import process from 'node:process';
import { load } from './load.js';

export const createNodes = [
  'pipelines/*/experiment.{yaml,yml}',
  async (files, _, context) => (await load('plugin')).createProjects(files, context),
];

/** Nx does not tell a task how many run beside it, which decides its share of the cores. */
export async function preTasksExecution(_, { argv }) {
  const parallel = (await load('cores')).parallelFlag(argv);
  if (parallel) process.env.NX_PARALLEL = parallel;
}
