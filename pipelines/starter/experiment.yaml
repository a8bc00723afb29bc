# yaml-language-server: $schema=../../packages/nx-plugin/experiment.schema.json
version: 1
title: A first run on the built-in samples
description: Sized for a laptop, with the model in int8 and a smaller probe than the published one.
data:
  dataset: sample
  train: 800
  dev: 150
  test: 150
models:
  - id: google-bert/bert-base-cased
    revision: cd5ef92a9fb2f889e972770a36d4ed042daf221e
arithmetic: int8
parallelEncoders: true
layers: all
seeds: [1, 2]
probe:
  solver: fast
  rank: 32
  # On so few formulas, small batches at a higher rate score as well in a quarter of the epochs.
  batchSize: 12
  learningRate: 0.35
premises:
  dataset: sample-library
  models: [always-yes, tf-idf, neighbours, { model: star, epochs: 10, batchSize: 32 }, ranker]
