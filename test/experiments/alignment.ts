// Probes bert-base-cased with tokens aligned exactly, or by the rule that each piece without "##"
// starts a new token. Prints a line of JSON for each layer.
//
//   node --import tsx test/experiments/alignment.ts --rule hashes --sizes 5000,1000,1000 --layers 7,9
import { parseArgs } from 'node:util';
import type { EngineName } from '@mathlens/compute/engines';
import { stderrProgress } from '@mathlens/core/progress';
import { sampleCorpus, sampleTrees, type TokenTree } from '@mathlens/corpus';
import { loadLayer, openCheckpoint, storeEmbeddings } from '@mathlens/encoder';
import { trainProbes, type Example } from '@mathlens/probe';
import {
  vocabularyOf,
  type TokenizerDefinition,
} from '../../packages/encoder/src/tokenizer/tokenizer-format.ts';
import { loadTokenizer } from '../../packages/encoder/src/tokenizer/tokenizer.ts';

const { values: options } = parseArgs({
  options: {
    rule: { type: 'string', default: 'hashes' },
    sizes: { type: 'string', default: '50000,10000,10000' },
    layers: { type: 'string', default: '0,1,2,3,4,5,6,7,8,9,10,11,12' },
    engine: { type: 'string', default: 'onnx-cpu' },
    threads: { type: 'string' },
  },
});
if (options.rule !== 'exact' && options.rule !== 'hashes')
  throw new Error('The rule is exact or hashes.');
const numbers = (list: string): number[] => list.split(',').map(Number);
const [train, dev, test] = numbers(options.sizes) as [number, number, number];
const engine = {
  engine: options.engine as EngineName,
  threads: Number(options.threads) || undefined,
};

const trees = sampleTrees(
  await sampleCorpus({ dataset: 'math-se' }, { sizes: { train, dev, test } }),
);
const checkpoint = await openCheckpoint({
  id: 'google-bert/bert-base-cased',
  revision: 'cd5ef92a9fb2f889e972770a36d4ed042daf221e',
});
const files = await checkpoint.tokenizerFiles();
const { pieces } = loadTokenizer(files, checkpoint.name);
const vocabulary = [...vocabularyOf(files.definition as TokenizerDefinition)];
const continuing = new Set(
  vocabulary.filter(([text]) => text.startsWith('##')).map(([, id]) => id),
);
const idsOf = (text: string): string =>
  pieces(text)
    .map(({ id }) => id)
    .join();
const known = new Map<string, string[]>();

/** Cuts a token before each piece that lacks "##", as `\cup` into `\` and `cup`. */
function wordsOf(token: string): string[] {
  if (known.has(token)) return known.get(token)!;
  const starts = pieces(token)
    .filter(({ id }) => !continuing.has(id))
    .map(({ span }) => span[0]);
  const words = starts.map((start, at) => token.slice(start, starts[at + 1]));
  if (idsOf(words.join(' ')) !== idsOf(token))
    throw new Error(`The words of ${token} do not have its pieces.`);
  known.set(token, words.length > 0 ? words : [token]);
  return known.get(token)!;
}

// The model reads the same pieces under both rules. Only their grouping into vectors differs.
const all = [...trees.train, ...trees.dev, ...trees.test];
const formulas = all.map(({ tokens }) =>
  options.rule === 'exact' ? tokens : tokens.flatMap(wordsOf),
);
const manifest = await storeEmbeddings(checkpoint, formulas, {
  ...engine,
  unreadable: 'skip',
  progress: stderrProgress(),
});

/** The tokens that the rule gives the vector of a word outside them. */
function misplaced({ tokens }: TokenTree): number {
  const owners = tokens.flatMap((token, at) => wordsOf(token).map(() => at));
  return tokens.filter((_, at) => owners[at] !== at).length;
}
const overTest = (count: (tree: TokenTree) => number): number =>
  trees.test.reduce((sum, tree) => sum + count(tree), 0);
const misplacedShare =
  options.rule === 'exact' ? 0 : overTest(misplaced) / overTest(({ tokens }) => tokens.length);

for (const layer of numbers(options.layers)) {
  const vectors = (await loadLayer(manifest, layer))!;
  let next = 0;
  // Token i takes the vector of group i, and the groups that are left over go unused.
  const examples = (split: TokenTree[]): Example[] =>
    split
      .map(({ heads }) => ({
        heads,
        vectors: vectors[next++]!.subarray(0, heads.length * checkpoint.config.width),
      }))
      .filter((example) => example.vectors.length > 0);
  const splits = {
    train: examples(trees.train),
    dev: examples(trees.dev),
    test: examples(trees.test),
  };
  const { run } = (await trainProbes(splits, engine))[0]!;
  console.log(
    JSON.stringify({ rule: options.rule, misplacedShare, layer, dev: run.dev, test: run.test }),
  );
}
