import process from 'node:process';
import { load } from './load.js';

export const createNodes = [
  'pipelines/*/experiment.{yaml,yml}',
  async (files, _, context) => (await load('plugin')).createProjects(files, context),
];

const tell = (notices) =>
  new Promise((done) => process.stderr.write(notices.map((text) => `${text}\n\n`).join(''), done));

export async function preTasksExecution(_, context) {
  (await load('parallel')).passOnParallel(context.argv);
  await tell(await (await load('notices')).beforeRun(context));
}

export async function postTasksExecution(_, context) {
  await tell(await (await load('notices')).afterRun(context));
}
