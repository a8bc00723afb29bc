# yaml-language-server: $schema=../../packages/nx-plugin/experiment.schema.json
version: 1
title: BERT on Mathematics StackExchange
data:
  dataset: math-se
  train: 5000
  dev: 1000
  test: 1000
models:
  - id: google-bert/bert-base-cased
    revision: cd5ef92a9fb2f889e972770a36d4ed042daf221e
layers: all
seeds: [1]
probe:
  solver: reference
  rank: 768
