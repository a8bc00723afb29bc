# yaml-language-server: $schema=../../packages/nx-plugin/experiment.schema.json
version: 1
title: Encoders and decoders on ARQMath's threads
description: Three of the encoders of Reusch and Lehner (2022), a recent encoder and two decoders, with controls. The threads are a selection from ARQMath, and not a random sample of it.
data:
  formulas: threads.tar.gz
  title: a selection of 3,395 ARQMath threads
  description: >-
    The threads are the folder data/ARQMath/html_minimal_2021/selected of
    https://github.com/kiking0501/MathDowsers-ARQMath at commit 89a918c, packed with tar.
    docs/data.md gives the commands, under "ARQMath's threads".
    The posts are under CC BY-SA, by their authors on Mathematics StackExchange, and were prepared
    by the ARQMath organisers and the MathDowsers team.
  train: 10000
  dev: 2000
  test: 2000
models:
  - id: google-bert/bert-base-cased
    revision: cd5ef92a9fb2f889e972770a36d4ed042daf221e
    layers: 0-12
  - id: FacebookAI/roberta-base
    revision: e2da8e2f811d1448a5b465c236feacd80ffbac7b
    layers: 0-12
  - id: albert/albert-base-v2
    revision: 8e2f239c5f8a2c0f253781ca60135db913e5c80c
    layers: 0-12
  - id: answerdotai/ModernBERT-base
    revision: 8949b909ec900327062f0ebf497f51aef5e6f0c8
    layers: 0-22
  - id: openai-community/gpt2
    revision: 607a30d783dfa663caf39e06633721c8d4cfcd7e
    layers: 0-12
  - id: HuggingFaceTB/SmolLM2-135M-Instruct
    revision: 12fd25f77366fa6b3b4b768ec3050bf629380bac
    layers: 0-30
seeds: [1]
# These two halve the work each. docs/results.md says what they cost.
arithmetic: int8
probe: { rank: 64 }
keepEmbeddings: false
