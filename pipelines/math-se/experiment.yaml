# yaml-language-server: $schema=../../packages/nx-plugin/experiment.schema.json
version: 1
title: BERT and RoBERTa on Mathematics StackExchange
description: Two of the encoders of Reusch and Lehner (2022), at the size of their experiment, with controls.
data:
  dataset: math-se
  train: 50000
  dev: 10000
  test: 10000
models:
  - id: google-bert/bert-base-cased
    revision: cd5ef92a9fb2f889e972770a36d4ed042daf221e
    layers: 0-12
  - id: FacebookAI/roberta-base
    revision: e2da8e2f811d1448a5b465c236feacd80ffbac7b
    layers: 0-12
seeds: [1, 2, 3, 4, 5]
extraProbes:
  depth: true
  parser: true
  ranks: [2, 4, 8, 16, 32, 64, 128, 256]
keepEmbeddings: false
