// The process of a worker. src/workers/pool.ts starts it.
import process from 'node:process';
import { load } from './load.js';

const ready = load('workers/worker').then(({ serveTasks }) => serveTasks());
process.on('message', async (task) => (await ready)(task));
await import('./end-with-parent.js');
