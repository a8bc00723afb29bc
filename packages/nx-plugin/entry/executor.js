import { load } from './load.js';

export const execute = async (options, context) =>
  (await load('executor')).execute(options, context);
export const hashTask = async (task, context) => (await load('hasher')).hashTask(task, context);
