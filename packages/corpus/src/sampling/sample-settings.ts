import { InputError } from '@mathlens/core/errors';

export interface Splits<T> {
  train: T;
  dev: T;
  test: T;
}

export interface SampleSettings {
  /** Exact sizes. A corpus that cannot fill them is an error. */
  sizes?: Splits<number>;
  /** Without `sizes`: up to this many formulas, split 5:1:1. By default 7,000. */
  atMost?: number;
  /** By default 3. */
  minTokens?: number;
  /** By default 64. */
  maxTokens?: number;
  /** By default 0. */
  seed?: number;
}

export type FullSettings = SampleSettings & { minTokens: number; maxTokens: number; seed: number };

/** Three formulas each for dev and test. */
const fewestToSplit = 21;

export function checkWhole(name: string, value: number, least: number): void {
  if (Number.isSafeInteger(value) && value >= least) return;
  throw new InputError(`The sample's ${name} is ${value}. Use a whole number of ${least} or more.`);
}

export function withDefaults(settings: SampleSettings): FullSettings {
  const { sizes, atMost = 7000, minTokens = 3, maxTokens = 64, seed = 0 } = settings;
  checkWhole('minTokens', minTokens, 1);
  checkWhole('maxTokens', maxTokens, minTokens);
  checkWhole('seed', seed, 0);
  if (!sizes) {
    checkWhole('atMost', atMost, fewestToSplit);
    return { atMost, minTokens, maxTokens, seed };
  }
  const { train, dev, test } = sizes;
  for (const [split, size] of Object.entries({ train, dev, test })) {
    checkWhole(`${split} size`, size, 1);
  }
  return { sizes: { train, dev, test }, minTokens, maxTokens, seed };
}

/** How many formulas the sample takes at most, and how many it cannot do without. */
export function demand({ sizes, atMost = 0 }: FullSettings): { most: number; least: number } {
  if (!sizes) return { most: atMost, least: fewestToSplit };
  const total = sizes.train + sizes.dev + sizes.test;
  return { most: total, least: total };
}

/** Test comes first and train last, so that asking for more training data changes neither of the others. */
export function split<T>(items: T[], { sizes }: FullSettings): Splits<T[]> {
  const seventh = Math.floor(items.length / 7);
  const { dev, test } = sizes ?? { dev: seventh, test: seventh };
  return {
    train: items.slice(test + dev),
    dev: items.slice(test, test + dev),
    test: items.slice(0, test),
  };
}
