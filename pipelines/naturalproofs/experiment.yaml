# yaml-language-server: $schema=../../packages/nx-plugin/experiment.schema.json
version: 1
title: Premise selection on the Stacks project
description: The retrieval benchmark of NaturalProofs (Welleck et al., 2021), read from the LaTeX sources, with and without the order of the statements.
premises:
  dataset: stacks
  preset: naturalproofs
  pairs: false
  models:
    - ranker
    - { model: ranker, name: ranker with MiniLM, encoder: sentence-transformers/all-MiniLM-L6-v2 }
    # The published figures use no order.
    - { model: ranker, name: ranker without order, order: false }
    - preceding
    - bm25
    - { model: bm25, name: bm25 without order, order: false }
