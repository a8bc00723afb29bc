# yaml-language-server: $schema=../../packages/nx-plugin/experiment.schema.json
version: 1
title: Premise selection on PS-ProofWiki
description: The experiments of Ferreira and Freitas (2021), with models sized for a laptop, beside baselines and the mathlens ranker.
premises:
  dataset: ps-proofwiki
  settings: [random-1, random-2, random-5, random-10, similar-1, similar-2, similar-5, similar-10]
  models:
    - { model: ranker, topics: true }
    - model: ranker
      name: ranker with MiniLM
      encoder: sentence-transformers/all-MiniLM-L6-v2
      settings: [random-1]
    - { model: star, size: standard, topics: true }
    - model: single-attention
      size: standard
      settings: [random-1, random-5, similar-1, similar-5]
      topics: true
      ranking: false
    - { model: mathsum, size: standard, settings: [random-1], ranking: false }
    - always-yes
    - citation-count
    - tf-idf
    - bm25
    - neighbours
    - neighbours-tf-idf
