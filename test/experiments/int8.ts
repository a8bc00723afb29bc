// Prints how near each layer's token vectors in int8 stay to those in float32, for real models. With
// --probe it also trains a probe on both, at the middle layer and at the least near one.
//
//   node --import tsx test/experiments/int8.ts [--formulas 200] [--probe] [MODEL...]
import { parseArgs } from 'node:util';
import { sampleCorpus, sampleTrees, type TokenTree } from '@mathlens/corpus';
import { embed, openCheckpoint, type Arithmetic } from '@mathlens/encoder';
import { trainProbes, type Splits } from '@mathlens/probe';

const usual = [
  'google-bert/bert-base-cased',
  'FacebookAI/roberta-base',
  'albert/albert-base-v2',
  'distilbert/distilbert-base-uncased',
  'sentence-transformers/all-mpnet-base-v2',
  'answerdotai/ModernBERT-base',
  'openai-community/gpt2',
  'EleutherAI/pythia-70m',
  'HuggingFaceTB/SmolLM2-135M-Instruct',
];

const { values, positionals } = parseArgs({
  options: {
    formulas: { type: 'string', default: '200' },
    probe: { type: 'boolean' },
    threads: { type: 'string' },
  },
  allowPositionals: true,
});
const threads = values.threads ? Number(values.threads) : undefined;

/** The mean over tokens, about the mean vector in float32, which would make any two look alike. */
function centredCosine(exact: Float32Array[], rounded: Float32Array[], width: number): number {
  const tokensOf = (formulas: Float32Array[]): Float32Array[] =>
    formulas.flatMap((all) =>
      Array.from({ length: all.length / width }, (_, at) =>
        all.subarray(at * width, (at + 1) * width),
      ),
    );
  const [first, second] = [tokensOf(exact), tokensOf(rounded)];
  const mean = new Float64Array(width);
  for (const vector of first)
    for (let at = 0; at < width; at++) mean[at]! += vector[at]! / first.length;
  let sum = 0;
  first.forEach((vector, token) => {
    let [both, left, right] = [0, 0, 0];
    for (let at = 0; at < width; at++) {
      const a = vector[at]! - mean[at]!;
      const b = second[token]![at]! - mean[at]!;
      both += a * b;
      left += a * a;
      right += b * b;
    }
    sum += both / Math.sqrt(left * right);
  });
  return sum / first.length;
}

async function testUuas(trees: Splits<TokenTree>, vectors: Float32Array[]): Promise<number> {
  let next = 0;
  const examples = (split: keyof Splits) =>
    trees[split].map(({ heads }) => ({ heads, vectors: vectors[next++]! }));
  const splits = { train: examples('train'), dev: examples('dev'), test: examples('test') };
  const [trained] = await trainProbes(splits, { threads, settings: { rank: 64 } });
  return trained!.run.test.uuas ?? NaN;
}

const count = Number(values.formulas);
const [dev, test] = [Math.ceil(count / 10), Math.ceil(count / 4)];
const sizes = { train: count - dev - test, dev, test };
const trees = sampleTrees(await sampleCorpus({ dataset: 'math-se' }, { sizes }));
const formulas = [...trees.train, ...trees.dev, ...trees.test].map(({ tokens }) => tokens);

for (const id of positionals.length > 0 ? positionals : usual) {
  const vectorsIn = async (arithmetic: Arithmetic): Promise<Float32Array[][]> =>
    embed(await openCheckpoint({ id, arithmetic }), formulas, { threads });
  const [exact, rounded] = [await vectorsIn('float32'), await vectorsIn('int8')];
  const width = exact[0]![0]!.length / formulas[0]!.length;
  const cosines = exact.map((layer, at) => centredCosine(layer, rounded[at]!, width));
  console.log(`${id}: ${cosines.map((cosine) => cosine.toFixed(4)).join(' ')}`);
  const layers = [exact.length >> 1, cosines.indexOf(Math.min(...cosines))];
  for (const layer of values.probe ? new Set(layers) : []) {
    const scores = [await testUuas(trees, exact[layer]!), await testUuas(trees, rounded[layer]!)];
    const [before, after] = scores.map((score) => score.toFixed(3));
    console.log(`  UUAS at layer ${layer}: ${before} in float32, ${after} in int8`);
  }
}
