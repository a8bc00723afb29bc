// What an experiment file may name. An entry point of its own, so that planning loads no model.
import { negativeKinds, type NegativeKind } from './library/task.ts';

export * from './neural/settings.ts';
export { negativeKinds, type NegativeKind };
export { topics, type Topic } from './library/topics.ts';

export const methods = [
  'always-yes',
  'citation-count',
  'tf-idf',
  'bm25',
  'neighbours',
  'neighbours-tf-idf',
  'ranker',
] as const;
/** Those that need a library with an order. */
export const orderedMethods = ['preceding'] as const;
export type Method = (typeof methods | typeof orderedMethods)[number];

export const defaultSentenceEncoder = 'sentence-transformers/all-MiniLM-L6-v2';

/** How a trained model reranks, unless told otherwise. bench/rerank.ts compares the choices on dev. */
export const rerankDefaults = { candidates: 30, weight: 0.1 } as const;

export interface PairSetting {
  negatives: NegativeKind;
  /** Negative rows for each positive one. */
  count: number;
}

export const publishedSettings: readonly PairSetting[] = negativeKinds.flatMap((negatives) =>
  [1, 2, 5, 10].map((count) => ({ negatives, count })),
);

/** Such as `random-1`. */
export const settingName = ({ negatives, count }: PairSetting): string => `${negatives}-${count}`;

export function settingOf(name: string): PairSetting {
  const [negatives, count] = name.split('-');
  return { negatives: negatives as NegativeKind, count: Number(count) };
}
