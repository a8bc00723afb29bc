// Draws formulas to test a probe on, apart from those that it has seen.
import { InputError } from '@mathlens/core/errors';
import type { CorpusSource } from '../source.ts';
import { checkWhole, withDefaults, type SampleSettings } from './sample-settings.ts';
import { sampleTrees, type TokenTree } from './sample-trees.ts';
import { drawSample, readingSummary, type DrawOptions, type Sample } from './sampling.ts';

export interface TestSetSettings extends Pick<SampleSettings, 'minTokens' | 'maxTokens' | 'seed'> {
  /** A corpus with fewer formulas gives all that it has. */
  atMost: number;
}

export type SeenFormulas = Record<'train' | 'dev', readonly Pick<TokenTree, 'latex' | 'tokens'>[]>;

export interface TestSet extends Pick<Sample, 'corpus' | 'counts'> {
  settings: Required<TestSetSettings>;
  /** How many of the `usable` formulas were left out for being in each split. */
  seen: Record<keyof SeenFormulas, number>;
  trees: TokenTree[];
}

/** Formulas are the same if their tokens are, or their LaTeX, which another release may cut otherwise. */
export async function sampleTestSet(
  source: CorpusSource,
  { atMost, ...asked }: TestSetSettings,
  known: SeenFormulas,
  options: Omit<DrawOptions, 'passOver'> = {},
): Promise<TestSet> {
  checkWhole('test size', atMost, 1);
  const { minTokens, maxTokens, seed } = withDefaults(asked);
  const splitOf = new Map<string, keyof SeenFormulas>();
  for (const split of ['dev', 'train'] as const) {
    for (const { latex, tokens } of known[split])
      splitOf.set(latex, split).set(tokens.join('\n'), split);
  }
  const seenTokens = { train: new Set<string>(), dev: new Set<string>() };
  function passOver(latex: string, tokens: string[]): boolean {
    const key = tokens.join('\n');
    const split = splitOf.get(key) ?? splitOf.get(latex);
    if (split) seenTokens[split].add(key);
    return split !== undefined;
  }

  const settings = { sizes: { train: 0, dev: 0, test: atMost }, minTokens, maxTokens, seed };
  const { name, sample } = await drawSample(source, settings, {
    ...options,
    passOver,
  });
  const { corpus, counts } = sample;
  if (sample.splits.test.length === 0) {
    const lengths = `${minTokens} to ${maxTokens} tokens`;
    const fault =
      counts.usable > 0
        ? `all of its formulas of ${lengths} are among the probe's train and dev formulas`
        : `it has none of ${lengths} (${readingSummary(counts)})`;
    throw new InputError(
      `No formula to test on in ${name}: ${fault}. Name other formulas, or other limits on their tokens.`,
    );
  }
  return {
    corpus,
    counts,
    settings: { atMost, minTokens, maxTokens, seed },
    seen: { train: seenTokens.train.size, dev: seenTokens.dev.size },
    trees: sampleTrees(sample, { detailed: true }).test,
  };
}
