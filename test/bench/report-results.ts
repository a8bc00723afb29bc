import { referenceSettings } from '@mathlens/probe/settings';
import {
  aggregateModel,
  controlsJudge,
  type Explorer,
  type Results,
} from '@mathlens/report/aggregation';
import { operatorTree } from '@mathlens/latex';
import { tokenTree } from '@mathlens/corpus';
import type { ProbeRun, Tally } from '@mathlens/probe';

export interface Size {
  names: string[];
  layers: number;
  seeds: number;
}

const upTo = (length: number): number[] => [...Array(length).keys()];
const common = upTo(20);
const worstOfEach = 5;

/** A formula of 32 tokens, the most that the explorer holds. */
const formulaAt = (at: number): string =>
  `-${upTo(4)
    .map((term) => `\\alpha_${term} ${at % 2 ? '\\cdot' : '\\times'} x^${(at + term) % 10}`)
    .join('+')}`;

function runsAt(height: number, seeds: number): ProbeRun[] {
  return upTo(seeds).map((seed) => {
    const scores = { uuas: height + seed / 300, dspr: height + 0.1 - seed / 400, loss: 1 - height };
    const devLosses = upTo(40).map((epoch) => 1 / (epoch + 1.1));
    return { seed, devLosses, bestEpoch: 40, dev: scores, test: scores };
  });
}

/**
 * Made-up results of any size, with controls. The explorer is as large as it can be: every formula
 * has the most tokens, and no two layers share a worst case.
 */
export function madeUpResults({ names, layers, seeds }: Size): Results {
  const test = upTo(common.length + names.length * layers * worstOfEach).map((at) =>
    tokenTree(operatorTree(formulaAt(at))),
  );
  const judged = test.slice(0, 50);
  const judge = controlsJudge(judged);
  const tally = (share: number): Tally =>
    judged.map(({ heads }, at) => ({
      heads,
      found: heads.map((head, token) =>
        Number(head > 0 && (7 * at + 13 * token) % 100 < 100 * share),
      ),
      correlation: share,
    }));
  const models = names.map((name, at) => {
    const info = { name, origin: 'hub' as const, revision: 'a'.repeat(40), architecture: 'bert' };
    const probed = (rise: number, count: number): { layer: number; runs: ProbeRun[] }[] =>
      upTo(layers).map((layer) => ({
        layer,
        runs: runsAt(0.5 + rise * Math.sin((2.2 * layer) / layers), count),
      }));
    const model = { ...info, blocks: layers - 1, width: 1024 };
    const result = aggregateModel(model, probed(0.15 + at / 80, seeds));
    const { layer, mean } = result.best.uuas!;
    const twin = aggregateModel(model, probed(0.05, 1));
    const controls = judge.controls({
      layer,
      tally: tally(mean!),
      embedding: tally(0.5),
      renamed: tally(mean! - 0.02),
      controlTask: tally(0.45),
      untrained: { layer, layers: twin.layers, tally: tally(0.55) },
    });
    return { ...result, controls };
  });

  /** The gold tree up to the token `kept`, and a chain from there. */
  function reading(formula: number, kept: number): [number, string] {
    const { heads } = test[formula]!;
    const pairs = (heads.length * (heads.length - 1)) / 2;
    const predicted = heads.map((head, token) => (token < kept || head === 0 ? head : token));
    const distances = upTo(pairs).map((pair) => (pair * 7 + kept) % 90);
    return [formula, Buffer.from([...predicted, ...distances]).toString('base64')];
  }
  const explorer: Explorer = {
    formulas: Object.fromEntries(
      test.map(({ latex, tokens, heads }, at) => [at, { latex, tokens, heads }]),
    ),
    common,
    readings: names.map((_, model) =>
      Object.fromEntries(
        upTo(layers).map((layer) => {
          const first = common.length + (model * layers + layer) * worstOfEach;
          return [
            layer,
            Object.fromEntries([
              ...common.map((formula) => reading(formula, 8 + ((layer * 8 + formula) % 24))),
              ...upTo(worstOfEach).map((at) => reading(first + at, 1 + at)),
            ]),
          ];
        }),
      ),
    ),
  };
  const sizes = { train: 5 * test.length, dev: test.length, test: test.length };
  const chain = { uuas: 0.48, dspr: 0.58 };
  return {
    title: 'Made-up results',
    probing: {
      corpus: { title: 'Made-up formulas', modelWritten: false, sha256: '' },
      sample: {
        settings: { sizes, minTokens: 3, maxTokens: 64, seed: 0 },
        counts: { read: 7 * test.length + 2, usable: 7 * test.length, rejected: { duplicate: 2 } },
        sizes,
      },
      probe: referenceSettings,
      seeds: upTo(seeds),
      chain: { dev: chain, test: chain },
      models,
      comparisons: judge.comparisons(
        models.map(({ model, best }) => ({ name: model.name, tally: tally(best.uuas!.mean!) })),
      ),
      explorer,
    },
  };
}
