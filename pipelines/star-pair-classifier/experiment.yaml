# yaml-language-server: $schema=../../packages/nx-plugin/experiment.schema.json
version: 1
title: A pair classifier on PS-ProofWiki
description: The BERT baseline of Ferreira and Freitas (2021), with the smaller MiniLM. It takes hours on a CPU.
premises:
  dataset: ps-proofwiki
  settings: [random-1]
  models:
    - model: pair-classifier
      name: MiniLM
      encoder: sentence-transformers/all-MiniLM-L6-v2
