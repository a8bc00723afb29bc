import process from 'node:process';
import { load } from './load.js';

export const createNodes = [
  'pipelines/*/experiment.{yaml,yml}',
  async (files, _, context) => (await load('plugin')).createProjects(files, context),
];

const tell = (notices) =>
  new Promise((done) => process.stderr.write(notices.map((text) => `${text}\n\n`).join(''), done));

/** By their runs' ids, because Nx's daemon has one plugin serve many runs. */
const servers = new Map();

export async function preTasksExecution(_, context) {
  const server = await (await load('workers/server')).openServer(context);
  servers.set(context.id, server);
  process.env.MATHLENS_WORKERS = server?.address ?? '';
  (await load('parallel')).passOnParallel(context.argv);
  await tell(await (await load('notices')).beforeRun(context));
}

export async function postTasksExecution(_, context) {
  servers.get(context.id)?.close();
  servers.delete(context.id);
  await tell(await (await load('notices')).afterRun(context));
}
