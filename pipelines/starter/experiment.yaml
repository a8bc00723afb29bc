# yaml-language-server: $schema=../../packages/nx-plugin/experiment.schema.json
version: 1
title: BERT on the built-in sample
description: A first run, sized for a laptop, with a probe of lower rank than the published 768.
data:
  dataset: sample
models:
  - id: google-bert/bert-base-cased
    revision: cd5ef92a9fb2f889e972770a36d4ed042daf221e
layers: all
seeds: [1, 2, 3]
probe:
  solver: reference
  rank: 128
