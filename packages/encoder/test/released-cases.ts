// The cases of released-keys.json and decoded-weights.json. Each function takes the package's
// exports, so that a release can be run on the same cases.
import { createHash } from 'node:crypto';
import { fixture } from '../../../test/scratch.ts';

const fixtures = [
  'tiny-albert',
  'tiny-bert',
  'tiny-bert-stream',
  'tiny-bert-uncased',
  'tiny-distilbert',
  'tiny-roberta',
  'tiny-roberta-shards',
  'tiny-xlm-roberta',
];

export const sources = Object.fromEntries([
  ...fixtures.flatMap((name) => [
    [name, { folder: fixture(name) }],
    [`${name}, twin`, { folder: fixture(name), randomWeights: 3 }],
  ]),
  ['untrained', { untrained: { blocks: 2, width: 32, seed: 1 } }],
  ['untrained, twin', { untrained: { blocks: 2, width: 32, seed: 1 }, randomWeights: 3 }],
]);

// The long formulas bring a second length bucket.
const short = [['a', '+', '\\alpha'], ['x'], ['f', '(', '14', ')']];
const byCharacter = (text) => ({
  text,
  tokens: [...text],
  spans: [...text].map((_, at) => [at, at + 1]),
});
const inputs = {
  short,
  spaced: [...short, ...new Array(9).fill(short[0]), new Array(70).fill('x')],
  written: [...new Array(12).fill('ab+14=x'), 'x+'.repeat(35)].map(byCharacter),
};

/** The store's key for each kind of input. */
export async function keysOf({ openCheckpoint, storeEmbeddings }, source) {
  const checkpoint = await openCheckpoint(source);
  const keys = {};
  for (const [kind, formulas] of Object.entries(inputs)) {
    const { parts } = await storeEmbeddings(checkpoint, formulas, { threads: 1, onWarning() {} });
    keys[kind] = parts[0].key;
  }
  return keys;
}

/** A SHA-256 of the names and numbers of all weights, in order. */
export async function weightsDigestOf({ openCheckpoint }, source) {
  const hash = createHash('sha256');
  for (const [name, values] of await (await openCheckpoint(source)).weights())
    hash.update(name).update(values);
  return hash.digest('hex');
}
