const plugin = 'mathlens/nx-plugin/plugin';
const ignored = ['node_modules/', '.nx/', 'pipelines/*/out/'];

const nx = {
  $schema: './node_modules/nx/schemas/nx-schema.json',
  plugins: [plugin],
  parallel: 2,
  useDaemonProcess: false,
  analytics: false,
  neverConnectToCloud: true,
  tui: { enabled: false },
};

const experiment = `# yaml-language-server: $schema=../../node_modules/mathlens/dist/packages/nx-plugin/experiment.schema.json
version: 1
title: A first experiment
description: It needs no network. Its encoder has random weights, and its formulas are model-written.
data:
  # For your own files, put this in its place: formulas: [notes/]
  dataset: sample
  train: 200
  dev: 50
  test: 50
models:
  # A hub id such as google-bert/bert-base-cased, or { folder: ./checkpoint }
  - untrained: { blocks: 1, width: 32 }
layers: all
seeds: [1]
controls: false
probe:
  rank: 16
`;

/** The files of a new workspace besides package.json, and what one that is there already needs. */
export const workspaceFiles: readonly { path: string; content: string; needs: string }[] = [
  {
    path: 'nx.json',
    content: `${JSON.stringify(nx, null, 2)}\n`,
    needs: `"${plugin}" among its plugins`,
  },
  { path: '.gitignore', content: `${ignored.join('\n')}\n`, needs: ignored.join(', ') },
  { path: 'pipelines/first/experiment.yaml', content: experiment, needs: 'an experiment' },
];
