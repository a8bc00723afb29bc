import process from 'node:process';
import { load } from './load.js';

const [step, ...args] = process.argv.slice(2);
// Nx leaves handles open, so the process would not end by itself.
process.exit(await (await load('cluster/steps')).runStep(step, args));
