# yaml-language-server: $schema=../../packages/nx-plugin/experiment.schema.json
version: 1
title: Two attention blocks against one
description: Two more seeds of STAR and of its ablation. The experiment star has the first.
premises:
  dataset: ps-proofwiki
  settings: [random-1]
  ranking: false
  models:
    - { model: star, name: star seed 2, size: standard, seed: 2 }
    - { model: star, name: star seed 3, size: standard, seed: 3 }
    - { model: single-attention, name: single-attention seed 2, size: standard, seed: 2 }
    - { model: single-attention, name: single-attention seed 3, size: standard, seed: 3 }
