import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openTensors } from '@mathlens/core/safetensors';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { fixture, scratchFolder } from '../../../test/scratch.ts';
import { pieceAligner } from '../src/tokenizer/alignment.ts';
import {
  checkpointFingerprint,
  embed,
  exportEmbeddings,
  loadLayer,
  openCheckpoint,
  storeEmbeddings,
} from '../src/index.ts';
import { closeTo, copyOf, editJson, embedWith } from './folders.ts';

const bert = { folder: fixture('tiny-bert') };
const alignerOf = async (source) =>
  pieceAligner(await (await openCheckpoint(source)).tokenizerFiles(), 'tiny');
const byCharacter = (text) => ({
  text,
  tokens: [...text],
  spans: [...text].map((_, at) => [at, at + 1]),
});

beforeEach(() => void vi.stubEnv('MATHLENS_CACHE', scratchFolder()));

describe('a written formula', () => {
  test('may have more vectors than pieces, and more tokens than the model has positions', async () => {
    const text = 'begin '.repeat(100);
    // A word's letters, then a span that reaches into the next word.
    const spans = Array.from({ length: 99 }, (_, word) => 6 * word).flatMap((at) => [
      [at, at + 2],
      [at + 2, at + 5],
      [at + 4, at + 7],
    ]);
    const formula = { text, tokens: spans.map(() => '?'), spans };
    const [ours, neighbour] = (await embedWith(bert.folder, [formula, byCharacter('a+b')]))[2];
    const [words, alone] = (await embedWith(bert.folder, [text.trim().split(' '), [...'a+b']]))[2];
    const expected = Array.from({ length: 99 }, (_, word) => {
      const own = [...words.subarray(16 * word, 16 * word + 16)];
      return [...own, ...own, ...own.map((x, at) => (x + words[16 * word + 16 + at]) / 2)];
    });
    expect([...ours]).toEqual(closeTo(expected.flat()));
    expect([...neighbour]).toEqual(closeTo(alone));
  });

  test('is refused when its spans do not fit its text', async () => {
    const formula = { text: 'x', tokens: ['x'], spans: [[0, 2]] };
    await expect(embedWith(bert.folder, [formula])).rejects.toThrow('one span inside its text');
  });
});

describe('unreadable formulas', () => {
  const formulas = [['x', '☃', '☃'], new Array(200).fill('x'), ['\u200b'], byCharacter('14+')];

  test('keep their places in the store, and are counted', async () => {
    const checkpoint = await openCheckpoint(bert);
    const manifest = await storeEmbeddings(checkpoint, formulas, { unreadable: 'skip' });
    expect(manifest.parts[0].lengths).toEqual([3, 0, 0, 3]);
    expect((await loadLayer(manifest, 1)).map(({ length }) => length)).toEqual([48, 0, 0, 48]);
    expect(manifest.reading).toEqual({
      pieces: 5,
      unknownPieces: 2,
      formulasWithUnknown: 1,
      overLong: 1,
      unaligned: 1,
      warnings: [],
    });
    const none = await storeEmbeddings(checkpoint, [formulas[1]], { unreadable: 'skip' });
    expect(await loadLayer(none, 1)).toEqual([new Uint16Array()]);
  });

  test('have no rows and no tokens in an export', async () => {
    const path = join(scratchFolder(), 'out.safetensors');
    await exportEmbeddings(await openCheckpoint(bert), formulas, { path, unreadable: 'skip' });
    const file = await openTensors(path);
    expect(JSON.parse(file.metadata.tokens)).toEqual([formulas[0], [], [], ['1', '4', '+']]);
    const [last] = (await embedWith(bert.folder, [formulas[3]]))[2];
    expect([...(await file.floats('layer.2')).subarray(48)]).toEqual(closeTo(last));
  });
});

test.each(['tiny-bert-stream', 'tiny-roberta-shards', 'tiny-albert'])(
  'markers are read by %s, and belong to no token',
  async (name) => {
    const [folder, markers] = [fixture(name), ['[MATH]', '[/MATH]']];
    const tokens = ['a', '+', '\\frac'];
    const [all] = (await embedWith(folder, [[markers[0], ...tokens, markers[1]]]))[1];
    const [marked] = (await embedWith(folder, [tokens], { markers }))[1];
    expect([...marked]).toEqual(closeTo(all.subarray(8, 32)));
    const [written] = (await embedWith(folder, [byCharacter('a')], { markers }))[1];
    const [spaced] = (await embedWith(folder, [['a']], { markers }))[1];
    expect([...written]).toEqual(closeTo(spaced));
  },
);

describe('casing', () => {
  test.each(['tiny-bert', 'tiny-bert-stream', 'tiny-roberta', 'tiny-albert', 'tiny-xlm-roberta'])(
    'of %s can be set either way',
    async (name) => {
      for (const lowercase of [true, false]) {
        const align = await alignerOf({ folder: fixture(name), lowercase });
        expect(align(['F']).ids.join() === align(['f']).ids.join()).toBe(lowercase);
      }
    },
  );

  test.each([
    ['tiny-bert-stream', undefined, 1],
    ['tiny-bert-stream', true, 0],
    ['tiny-bert-stream', false, 0],
    ['tiny-bert-uncased', undefined, 0],
    ['tiny-roberta', undefined, 0],
  ])('of %s with lowercase %s gives %d warnings', async (name, lowercase, count) => {
    const onWarning = vi.fn();
    const checkpoint = await openCheckpoint({ folder: fixture(name), lowercase });
    const { reading } = await storeEmbeddings(checkpoint, [['X'], ['Y']], { onWarning });
    const warnings = new Array(count).fill(expect.stringContaining('Set lowercase to false'));
    expect([reading.warnings, onWarning.mock.calls.flat()]).toEqual([warnings, warnings]);
  });
});

test('a model without a tokenizer asks for one, and can borrow it', async () => {
  const folder = copyOf('tiny-bert');
  rmSync(join(folder, 'tokenizer.json'));
  await expect(embedWith(folder)).rejects.toThrow('in the tokenizer setting');
  const checkpoint = await openCheckpoint({ folder, tokenizer: bert });
  expect(await embed(checkpoint, [['x']])).toEqual(await embedWith(bert.folder));
  expect((await checkpoint.info()).tokenizer.name).toBe('tiny-bert');
});

test('the longest of 50,000 added tokens is found', async () => {
  const folder = copyOf('tiny-bert-stream');
  const added = Array.from({ length: 50_000 }, (_, at) => [`\\m${at}`, 1000 + at]);
  writeFileSync(join(folder, 'added_tokens.json'), JSON.stringify(Object.fromEntries(added)));
  const align = await alignerOf({ folder });
  const ids = added.map(([token]) => align([token]).ids[1]);
  expect(ids).toEqual(added.map(([, id]) => id));
});

test('a fingerprint follows each thing that the embeddings depend on', async () => {
  const lender = copyOf('tiny-bert');
  const sources = [
    bert,
    { ...bert, lowercase: true },
    { ...bert, markers: ['$', '$'] },
    { ...bert, randomWeights: 0 },
    { ...bert, randomWeights: 1 },
    { ...bert, tokenizer: { folder: lender } },
    { folder: lender, randomWeights: 2 },
  ];
  const before = await Promise.all(sources.map(checkpointFingerprint));
  expect(new Set(before).size).toBe(sources.length);
  editJson(join(lender, 'tokenizer_config.json'), (settings) => (settings.do_lower_case = true));
  const after = await Promise.all(sources.map(checkpointFingerprint));
  expect(after.map((text, at) => text === before[at])).toEqual([
    true,
    true,
    true,
    true,
    true,
    false,
    false,
  ]);
});

test('random weights start as in transformers, and need no real ones', async () => {
  const folder = copyOf('tiny-roberta');
  rmSync(join(folder, 'model.safetensors'));
  editJson(join(folder, 'config.json'), (config) => (config.initializer_range = 0.1));
  const open = (randomWeights) => openCheckpoint({ folder, randomWeights });
  const weights = await (await open(0)).weights();
  const words = [...weights.get('embeddings.word_embeddings.weight')];
  const moment = (power) => words.reduce((sum, x) => sum + (x / 0.1) ** power, 0) / words.length;
  expect([moment(1), moment(2), moment(4) / 3]).toEqual(closeTo([0, 1, 1], 0.7));
  for (const table of ['word', 'position']) {
    const padding = weights.get(`embeddings.${table}_embeddings.weight`).slice(16, 32);
    expect(padding).toEqual(new Float32Array(16));
  }
  expect(new Set(weights.get('embeddings.LayerNorm.weight'))).toEqual(new Set([1]));
  expect(new Set(weights.get('encoder.layer.0.output.dense.bias'))).toEqual(new Set([0]));
  const [first, second] = [0, 1].map((at) =>
    weights.get(`encoder.layer.${at}.output.dense.weight`),
  );
  expect(first).not.toEqual(second);
  expect(await (await open(0)).weights()).toEqual(weights);
  expect(await embed(await open(1), [['x']])).not.toEqual(await embed(await open(0), [['x']]));
  const [zero, one] = [await (await open(0)).info(), await (await open(1)).info()];
  expect([zero.origin, zero.revision === one.revision]).toEqual(['untrained', false]);
});
