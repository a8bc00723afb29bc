import { load } from './load.js';

export const createNodes = [
  'pipelines/*/experiment.{yaml,yml}',
  async (files, _, context) => (await load('plugin')).createProjects(files, context),
];
