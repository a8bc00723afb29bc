import { rmSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { openTensors, writeTensors } from '@mathlens/core/safetensors';
import { describe, expect, test } from 'vitest';
import { fixture, scratchFolder } from '../../../test/scratch.ts';
import { embed, exportEmbeddings, modelSource, openCheckpoint } from '../src/index.ts';
import { chosenLayers } from '../src/model.ts';
import { copyOf, editJson, embedWith } from './folders.ts';
import { compareWithPython } from './reference.ts';

const tinyBert = () => openCheckpoint({ folder: fixture('tiny-bert') });

async function editWeights(folder, edit) {
  const path = join(folder, 'model.safetensors');
  const file = await openTensors(path);
  const entries = [];
  for (const [name, layout] of file.tensors)
    entries.push({ ...edit({ name, values: await file.floats(name) }), layout });
  const tensors = Object.fromEntries(entries.map(({ name, layout }) => [name, layout]));
  await writeTensors(path, { tensors, metadata: {} }, async (put) => {
    for (const { name, values } of entries) await put(name, 0, values);
  });
}

test.each(['tiny-bert', 'tiny-bert-uncased', 'tiny-roberta'])(
  '%s equals transformers',
  async (name) => {
    const result = await compareWithPython(
      { folder: fixture(name) },
      fixture(`${name}/expected.safetensors`),
    );
    expect(result.pieces).toEqual(result.theirPieces);
    expect(result.layers).toBe(result.theirLayers);
    expect(result.largestError).toBeLessThan(1e-4);
  },
);

test('gamma and beta are read as weight and bias', async () => {
  const folder = copyOf('tiny-bert');
  await editWeights(folder, ({ name, values }) => ({
    name: name.replace('Norm.weight', 'Norm.gamma').replace('Norm.bias', 'Norm.beta'),
    values,
  }));
  expect(await embedWith(folder)).toEqual(await embedWith(fixture('tiny-bert')));
});

test.each(['tiny-bert', 'tiny-roberta'])(
  '%s is read with its older tokenizer format',
  async (name) => {
    const folder = copyOf(name);
    editJson(join(folder, 'tokenizer.json'), ({ model }) => {
      delete model.type;
      model.merges &&= model.merges.map((pair) => pair.join(' '));
    });
    const formulas = [['\\frac', '\\alpha', '14']];
    expect(await embedWith(folder, formulas)).toEqual(await embedWith(fixture(name), formulas));
  },
);

test('a formula gets the same vectors on a short row, beside a long one, and alone', async () => {
  const checkpoint = await openCheckpoint({ folder: fixture('tiny-bert') });
  const formulaOf = (size) => Array.from({ length: size }, (_, at) => 'abc+='[at % 5]);
  const formulas = [130, 70, ...Array.from({ length: 90 }, (_, at) => 3 + (at % 40))].map(
    formulaOf,
  );
  const together = (await embed(checkpoint, formulas))[2];
  for (const at of [0, 1, 2, 41, 91]) {
    const [alone] = (await embed(checkpoint, [formulas[at]]))[2];
    expect([...together[at]]).toEqual([...alone].map((value) => expect.closeTo(value, 4)));
  }
});

test('an untrained encoder follows its seed', async () => {
  const vectors = async (seed) =>
    embed(await openCheckpoint({ untrained: { blocks: 1, width: 16, seed } }), [['x', '+']]);
  expect(await vectors(1)).toEqual(await vectors(1));
  expect(await vectors(1)).not.toEqual(await vectors(2));
});

test('an export holds every formula in input order, across parts', async () => {
  const formulas = Array.from({ length: 1100 }, (_, i) =>
    [...String(i * 7919 + 1)].slice(0, 1 + (i % 6)),
  );
  const path = join(scratchFolder(), 'out.safetensors');
  await exportEmbeddings(await tinyBert(), formulas, { path });
  const file = await openTensors(path);
  expect([...file.tensors.keys()]).toEqual(['layer.0', 'layer.1', 'layer.2']);
  expect(JSON.parse(file.metadata.tokens)).toEqual(formulas);
  const stored = await file.floats('layer.2');
  for (const index of [0, 999, 1000, 1099]) {
    const [alone] = (await embed(await tinyBert(), [formulas[index]]))[2];
    const start = 16 * formulas.slice(0, index).flat().length;
    expect([...stored.subarray(start, start + alone.length)]).toEqual(
      [...alone].map((value) => expect.closeTo(value, 4)),
    );
  }
});

describe('a clear error for', () => {
  test('a layer out of range', async () => {
    const checkpoint = await (await tinyBert()).info();
    expect(chosenLayers(checkpoint, [2, 0, 2])).toEqual([0, 2]);
    expect(() => chosenLayers(checkpoint, [3])).toThrow(
      'tiny-bert has no layer 3. Its layers are 0',
    );
  });

  test('a path that is no folder', async () => {
    await expect(openCheckpoint(modelSource('./absent'))).rejects.toThrow('absent is not a folder');
    await expect(openCheckpoint(modelSource('a/b/c'))).rejects.toThrow(
      'neither a folder nor a hub id',
    );
  });

  test.each([
    [{ model_type: 'mamba' }, 'is a mamba model'],
    [{ hidden_act: 'prelu' }, 'hidden_act in its config.json is "prelu"'],
    [{ num_hidden_layers: 3 }, 'lacks encoder.layer.2'],
    [{ intermediate_size: 8 }, 'as [24, 16], but its config.json calls for [8, 16]'],
    [{ vocab_size: 6 }, 'a piece that the model has no embedding for'],
  ])('a configuration with %o', async (change, message) => {
    const folder = copyOf('tiny-bert');
    editJson(join(folder, 'config.json'), (config) => Object.assign(config, change));
    await expect(embedWith(folder)).rejects.toThrow(message);
  });

  test('weights that are missing or cut short', async () => {
    const folder = copyOf('tiny-bert');
    truncateSync(join(folder, 'model.safetensors'), 20_000);
    await expect(embedWith(folder)).rejects.toThrow('ends too early');
    rmSync(join(folder, 'model.safetensors'));
    await expect(embedWith(folder)).rejects.toThrow('tiny-bert has no model.safetensors');
  });

  test.each([
    [NaN, 'not numbers'],
    [1e6, 'too large for float16'],
  ])('a bias of %d', async (bias, message) => {
    const folder = copyOf('tiny-bert');
    await editWeights(folder, ({ name, values }) => ({
      name,
      values: name === 'encoder.layer.1.output.LayerNorm.bias' ? values.fill(bias) : values,
    }));
    const options = { path: join(folder, 'out'), precision: 'float16' };
    await expect(
      exportEmbeddings(await openCheckpoint({ folder }), [['x']], options),
    ).rejects.toThrow(message);
  });

  test('a formula with more pieces than positions', async () => {
    const formula = (length) => [new Array(length).fill('x')];
    await embedWith(fixture('tiny-roberta'), formula(158));
    await expect(embedWith(fixture('tiny-roberta'), formula(159))).rejects.toThrow(
      'at most 160 pieces',
    );
  });

  test('a token without a piece', async () => {
    await expect(embedWith(fixture('tiny-bert'), [['x', '\u200b']])).rejects.toThrow(
      'would have no vector',
    );
  });

  test('a piece that covers two tokens', async () => {
    const folder = copyOf('tiny-bert');
    editJson(join(folder, 'tokenizer.json'), (tokenizer) =>
      tokenizer.added_tokens.push({ id: 9, content: 'd x' }),
    );
    await expect(embedWith(folder, [['d', 'x']])).rejects.toThrow('cannot be aligned');
  });
});
