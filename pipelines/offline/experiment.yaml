# yaml-language-server: $schema=../../packages/nx-plugin/experiment.schema.json
version: 1
title: An untrained control on the built-in samples
description: This run needs no network. Its encoder has random weights.
data:
  dataset: sample
  train: 1500
  dev: 300
  test: 300
models:
  - untrained: { blocks: 4, width: 128, seed: 0 }
layers: all
seeds: [1, 2]
probe:
  rank: 128
  maxEpochs: 100 # More than training takes, so that no probe is cut short.
premises:
  dataset: sample-library
  models: [always-yes, tf-idf, neighbours, { model: star, epochs: 10, batchSize: 32 }, ranker]
