// A decoder computes a prefix that formulas share once, and no vector changes.
import { join } from 'node:path';
import { seededRandom } from '@mathlens/core/random';
import { fromHalf, openTensors } from '@mathlens/core/safetensors';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { fixture, scratchFolder } from '../../../test/scratch.ts';
import {
  embed,
  exportEmbeddings,
  loadVectors,
  openCheckpoint,
  residentEncoder,
  storeEmbeddings,
} from '../src/index.ts';
import { divide } from '../src/batching/parts.ts';

const quiet = { threads: 1, onWarning() {} };
const decoder = { causal: true, firstPosition: 0 };
const asPieces = (ids) => ({ ids, owners: ids.map((_, at) => at) });

function drawFormulas(count) {
  const random = seededRandom('prefixes');
  const token = () => ['x', '+', '\\alpha'][Math.floor(3 * random())];
  return Array.from({ length: count }, () => Array.from({ length: 1 + 6 * random() }, token));
}

function largestDifference(found, expected) {
  expect(found.map(({ length }) => length)).toEqual(expected.map(({ length }) => length));
  const ofFormula = (vectors, at) =>
    Math.max(0, ...vectors.map((x, i) => Math.abs(x - expected[at][i])));
  return Math.max(...found.map(ofFormula));
}

test.each([
  ['tiny-gpt2', {}],
  ['tiny-gpt-neox', { repeated: true }],
  ['tiny-mistral', { pooling: 'last', tokenizer: { folder: fixture('tiny-llama') } }],
])('%s gives formulas that begin alike the vectors that each has alone', async (name, settings) => {
  const checkpoint = await openCheckpoint({ folder: fixture(name), ...settings });
  const written = {
    text: 'xx+x',
    tokens: [...'xx+x'],
    spans: [0, 1, 2, 3].map((at) => [at, at + 1]),
  };
  const formulas = [...drawFormulas(20), [...'x+'.repeat(12)], [...'x+'.repeat(11), 'y'], written];
  const together = await embed(checkpoint, formulas, quiet);
  const resident = residentEncoder(checkpoint, quiet);
  const alone = await Promise.all(formulas.map(resident.embed)).finally(resident.release);
  for (const [layer, vectors] of together.entries())
    expect(
      largestDifference(
        vectors,
        alone.map((layers) => layers[layer]),
      ),
    ).toBeLessThan(2e-5);
});

test('each prefix of formulas that fit one batch is computed once', () => {
  const texts = [
    [9, 1, 2, 3],
    [9, 4],
    [9, 1, 2, 5],
    [9, 1],
    [9, 4, 2, 3],
    [9, 4],
  ];
  const { parts, batchesOf } = divide(texts.map(asPieces), decoder);
  const [{ input }, ...others] = batchesOf(parts[0].map((at) => asPieces(texts[at])));
  expect(others).toEqual([]);
  const used = [...new Set(input.prefixAt)];
  expect(used.map((prefix) => input.pieces[prefix])).toEqual([9, 1, 2, 3, 5, 4, 2, 3]);
});

test('every formula is packed once, and a prefix never stands for two different texts', () => {
  const ids = fc.array(fc.integer({ min: 0, max: 1 }), { maxLength: 150, size: 'max' });
  const property = fc.property(fc.array(ids, { maxLength: 60, size: 'max' }), (texts) => {
    const { parts, batchesOf } = divide(texts.map(asPieces), decoder);
    const unpacked = parts.flatMap((part) => {
      const pieces = [];
      for (const { input, copies } of batchesOf(part.map((at) => asPieces(texts[at])))) {
        const meanings = new Map();
        for (const [place, token, count] of copies) {
          let text = '';
          input.prefixAt.subarray(place, place + count).forEach((prefix, position) => {
            text += pieces[token + position] = input.pieces[prefix];
            const agrees = (meanings.get(prefix) ?? text) === text;
            const returns = input.prefixAt[input.placeOf[prefix]] === prefix;
            if (!agrees || !returns || input.positions[prefix] !== position)
              throw new Error(`The prefix ${text} is misplaced.`);
            meanings.set(prefix, text);
          });
        }
      }
      return pieces;
    });
    expect(parts.flat().toSorted((a, b) => a - b)).toEqual([...texts.keys()]);
    expect(unpacked).toEqual(parts.flat().flatMap((at) => texts[at]));
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});

test('the store and an export give the formulas of several parts in their own order', async () => {
  vi.stubEnv('MATHLENS_CACHE', scratchFolder());
  const checkpoint = await openCheckpoint({ folder: fixture('tiny-llama') });
  const distinct = [...drawFormulas(6), [...'x'.repeat(5000)]];
  const formulas = Array.from({ length: 1003 }, (_, at) => distinct[at === 500 ? 6 : at % 6]);
  const options = { ...quiet, layers: [1], unreadable: 'skip' };
  const [, few] = await embed(checkpoint, distinct, options);
  const expected = formulas.map((formula) => few[distinct.indexOf(formula)]);
  expect(expected[500]).toHaveLength(0);

  const manifest = await storeEmbeddings(checkpoint, formulas, options);
  expect(manifest.parts).toHaveLength(2);
  const stored = await loadVectors(manifest, 1, { from: 400 });
  expect(
    largestDifference(
      stored.map((one) => fromHalf(one)),
      expected.slice(400),
    ),
  ).toBeLessThan(1e-2);

  const path = join(scratchFolder(), 'vectors.safetensors');
  await exportEmbeddings(checkpoint, formulas, { ...options, path });
  const rows = await (await openTensors(path)).floats('layer.1');
  let end = 0;
  const exported = expected.map(({ length }) => rows.subarray(end, (end += length)));
  expect(largestDifference(exported, expected)).toBeLessThan(2e-5);
});
