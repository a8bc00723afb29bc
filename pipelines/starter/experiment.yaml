# yaml-language-server: $schema=../../packages/nx-plugin/experiment.schema.json
version: 1
title: A first run on the built-in samples
description: Sized for a laptop, with a smaller probe than the published one.
data:
  dataset: sample
  train: 800
  dev: 150
  test: 150
models:
  - id: google-bert/bert-base-cased
    revision: cd5ef92a9fb2f889e972770a36d4ed042daf221e
layers: all
seeds: [1, 2]
probe:
  rank: 32
  maxEpochs: 100 # More than training takes, so that no probe is cut short.
premises:
  dataset: sample-library
  models: [always-yes, tf-idf, neighbours, { model: star, epochs: 10, batchSize: 32 }, ranker]
