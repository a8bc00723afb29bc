/** Where the stages leave their outputs, relative to the output folder. */
export const outputs = {
  sample: 'stages/sample.json',
  tokens: 'stages/tokens.json',
  renamed: 'stages/renamed.json',
  trees: 'stages/trees.json',
  listing: 'stages/listing.json',
  testSet: (slug: string): string => `stages/test-set_${slug}/test-set.json`,
  embeddings: (slug: string): string => `stages/${slug}/embeddings.json`,
  storedLayers: (slug: string): string => `stages/${slug}/stored-layers.json`,
  runs: (slug: string, layer: number | '*'): string => `stages/${slug}/layer-${layer}.json`,
  probes: (slug: string, layer: number | '*'): string => `probes/${slug}/layer-${layer}`,
  probe: (slug: string, layer: number, seed: number): string =>
    `probes/${slug}/layer-${layer}/seed-${seed}.safetensors`,
  best: (slug: string): string => `stages/${slug}/best.json`,
  /** `study` is what follows the underscore in the task's name, such as `depth` or `rank-2`. */
  finding: (slug: string, study: string): string => `stages/${slug}/${study}.json`,
  extraProbe: (slug: string, study: string): string =>
    `probes/${slug}/best-layer/${study}.safetensors`,
  library: 'stages/premises/library.json',
  topics: 'stages/premises/topics.json',
  statementTokens: 'stages/premises/tokens.json',
  pairs: (setting: string): string => `stages/premises/pairs-${setting}.json`,
  /** `run` is a setting, or the `transferRun` of a topic. */
  scores: (slug: string, run: string): string => `stages/premises/${slug}/scores-${run}.json`,
  weights: (slug: string, run: string): string => `models/${slug}/${run}.safetensors`,
  statementVectors: (slug: string): string => `stages/premises/${slug}/vectors.safetensors`,
  ranks: (slug: string): string => `stages/premises/${slug}/ranks.json`,
  evaluation: (slug: string): string => `stages/premises/${slug}/evaluation.json`,
  results: 'results.json',
};
