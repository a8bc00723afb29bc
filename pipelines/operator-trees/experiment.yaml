# yaml-language-server: $schema=../../packages/nx-plugin/experiment.schema.json
version: 1
title: Operator trees in 13 encoders, on ARQMath
description: The experiment of Reusch and Lehner (2022), with controls.
data:
  dataset: arqmath
  train: 50000
  dev: 10000
  test: 10000
models:
  - { id: albert/albert-base-v2, layers: 0-12 }
  - { id: AnReu/math_albert, layers: 0-12 }
  - { id: google-bert/bert-base-cased, layers: 0-12 }
  # Its vocabulary is cased, but it has no setting that says so.
  - { id: allenai/scibert_scivocab_cased, layers: 0-12, lowercase: false }
  - { id: AnReu/math_pretrained_bert, layers: 0-12 }
  - { id: tbs17/MathBERT, layers: 0-12 }
  - { id: tbs17/MathBERT-custom, layers: 0-12 }
  - { id: FacebookAI/roberta-base, layers: 0-12 }
  - { id: FacebookAI/roberta-large, layers: 0-24 }
  - { id: AnReu/math_pretrained_roberta, layers: 0-12 }
  - { id: shauryr/arqmath-roberta-base, layers: 0-12, tokenizer: FacebookAI/roberta-base }
  - { id: uf-aice-lab/math-roberta, layers: 0-24 }
  - { id: witiko/mathberta, layers: 0-12, markers: ['[MATH]', '[/MATH]'] }
seeds: [1, 2, 3, 4, 5]
keepEmbeddings: false
