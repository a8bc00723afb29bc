import { load } from './load.js';

export const execute = async (options) => (await load('executor')).execute(options);
