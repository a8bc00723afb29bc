import { readFileSync, renameSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { fixture } from '../../../test/scratch.ts';
import { sinusoids } from '../src/architectures/distilbert.ts';
import { parametersOf } from '../src/architectures/lookup.ts';
import { pairTokenizer, weightShapes } from '../src/fine-tuning.ts';
import { openCheckpoint } from '../src/index.ts';
import { closeTo, copyOf, editJson, embedWith, saveWeights } from './folders.ts';
import { compareWithPython } from './reference.ts';

async function expectAsPython(folder) {
  const result = await compareWithPython({ folder }, join(folder, 'expected.safetensors'), 3);
  expect(result.pieces).toEqual(result.theirPieces);
  expect(result.layers).toBe(result.theirLayers);
  expect(result.largestError).toBeLessThan(1e-4);
}

function editBytes(path, from, to) {
  writeFileSync(path, readFileSync(path, 'latin1').replace(from, to), 'latin1');
}

test.each([
  ['tiny-bert-stream', 'the stream format, gamma and beta, vocab.txt and added_tokens.json'],
  ['tiny-roberta-shards', 'bfloat16 in zipped shards, merges.txt and added_tokens_decoder'],
  ['tiny-distilbert', 'bfloat16 in safetensors shards, and sinusoids'],
  ['tiny-xlm-roberta', 'float16 in safetensors, and sentencepiece.bpe.model'],
  ['tiny-albert', 'float16 in a zip, groups of shared blocks, and spiece.model'],
])('%s equals transformers: %s', (name) => expectAsPython(fixture(name)));

test.each([
  ['tiny-albert', 'spiece.model'],
  ['tiny-xlm-roberta', 'sentencepiece.bpe.model'],
])('%s equals transformers with a tokenizer.json in place of %s', (name, file) => {
  const folder = copyOf(name);
  rmSync(join(folder, file));
  renameSync(join(folder, 'converted.json'), join(folder, 'tokenizer.json'));
  return expectAsPython(folder);
});

test.each(Object.entries(JSON.parse(readFileSync(fixture('tiny-activations.json'), 'utf8'))))(
  'the activation %s equals transformers',
  async (hidden_act, theirs) => {
    const folder = copyOf('tiny-bert');
    editJson(join(folder, 'config.json'), (config) => Object.assign(config, { hidden_act }));
    expect([...(await embedWith(folder))[2][0]]).toEqual(closeTo(theirs, 5));
  },
);

test("sinusoids are those that DistilBERT's checkpoint holds", async () => {
  const weights = await (await openCheckpoint({ folder: fixture('tiny-distilbert') })).weights();
  const theirs = weights.get('embeddings.position_embeddings.weight');
  expect([...sinusoids(96, 8)]).toEqual(closeTo(theirs, 2));
});

test.each(['tiny-albert', 'tiny-distilbert'])(
  '%s is read from a file with the names of its weights()',
  async (name) => {
    const folder = copyOf(name);
    const checkpoint = await openCheckpoint({ folder: fixture(name) });
    const weights = await checkpoint.weights();
    await saveWeights(folder, weights, weightShapes(checkpoint.config));
    expect(await (await openCheckpoint({ folder })).weights()).toEqual(weights);
  },
);

test.each([
  ['tiny-bert', 'cls.predictions.decoder.weight', true],
  ['tiny-roberta', 'lm_head.decoder.weight', true],
  ['tiny-albert', 'predictions.decoder.weight', true],
  ['tiny-distilbert', 'vocab_projector.weight', true],
  ['tiny-mpnet', 'lm_head.decoder.weight', true],
  ['tiny-modernbert', 'decoder.weight', true],
  ['tiny-gpt2', 'lm_head.weight', true],
  ['tiny-gpt-neox', 'embed_out.weight', false],
  ['tiny-llama', 'lm_head.weight', false],
])('%s may hold its embeddings only as %s, if they are tied', async (name, head, byDefault) => {
  const folder = copyOf(name);
  const checkpoint = await openCheckpoint({ folder });
  const weights = await checkpoint.weights();
  const table = parametersOf(checkpoint.config).find(({ rowPerPiece }) => rowPerPiece).name;
  const renamed = (map) =>
    new Map([...map].map(([key, value]) => [key === table ? head : key, value]));
  await saveWeights(folder, renamed(weights), renamed(weightShapes(checkpoint.config)));
  for (const tied of [undefined, true, false]) {
    editJson(join(folder, 'config.json'), (config) => (config.tie_word_embeddings = tied));
    const read = (await openCheckpoint({ folder })).weights();
    if (tied ?? byDefault) expect((await read).get(table).join()).toBe(weights.get(table).join());
    else await expect(read).rejects.toThrow('which its config.json calls for');
  }
});

test('sinusoids that a checkpoint leaves out are computed, and nothing else is', async () => {
  const folder = copyOf('tiny-distilbert');
  const checkpoint = await openCheckpoint({ folder });
  const [weights, shapes] = [await checkpoint.weights(), weightShapes(checkpoint.config)];
  const positions = 'embeddings.position_embeddings.weight';
  weights.delete(positions);
  await saveWeights(folder, weights, shapes);
  expect((await checkpoint.weights()).get(positions)).toEqual(sinusoids(96, 8));
  weights.delete('encoder.layer.0.intermediate.dense.bias');
  await saveWeights(folder, weights, shapes);
  await expect(checkpoint.weights()).rejects.toThrow('lacks transformer.layer.0.ffn.lin1.bias');
});

test.each(['bert-stream', 'roberta-shards', 'distilbert', 'xlm-roberta', 'albert'])(
  'without a model_type, the class tells what tiny-%s is',
  async (name) => {
    const folder = copyOf(`tiny-${name}`);
    const { config } = await openCheckpoint({ folder });
    editJson(join(folder, 'config.json'), (content) => delete content.model_type);
    expect((await openCheckpoint({ folder })).config).toEqual(config);
  },
);

test.each([
  ['tiny-albert', [2, 7, 3, 8, 3], [0, 0, 0, 1, 1]],
  ['tiny-distilbert', [2, 7, 3, 8, 3], [0, 0, 0, 0, 0]],
  ['tiny-xlm-roberta', [0, 7, 2, 2, 8, 2], [0, 0, 0, 0, 0, 0]],
  ['tiny-mpnet', [0, 7, 2, 2, 8, 2], [0, 0, 0, 0, 0, 0]],
  ['tiny-modernbert', [0, 7, 1, 8, 1], [0, 0, 0, 0, 0]],
  ['tiny-gpt2', [0, 7, 0, 8], [0, 0, 0, 0]],
])('%s frames a pair in its own way', async (name, ids, types) => {
  const tokenizer = await pairTokenizer(await openCheckpoint({ folder: fixture(name) }));
  expect(tokenizer.join([7], [8], 20)).toEqual({ ids, types });
});

test.each([
  ['tiny-bert-stream', 'vocab.txt'],
  ['tiny-roberta-shards', 'merges.txt'],
])('%s is read with a mark and Windows line ends in %s', (name, file) => {
  const path = join(copyOf(name), file);
  writeFileSync(path, `\ufeff${readFileSync(path, 'utf8').replaceAll('\n', '\r\n')}`);
  return expectAsPython(join(path, '..'));
});

describe("a folder's revision", () => {
  const revisionOf = async (folder) => (await (await openCheckpoint({ folder })).info()).revision;

  test.each([
    ['tiny-bert-stream', 'pytorch_model.bin'],
    ['tiny-bert-stream', 'vocab.txt'],
    ['tiny-bert-stream', 'added_tokens.json'],
    ['tiny-bert-stream', 'special_tokens_map.json'],
    ['tiny-roberta-shards', 'merges.txt'],
    ['tiny-roberta-shards', 'pytorch_model-00002-of-00002.bin'],
  ])('in %s follows %s', async (name, file) => {
    const folder = copyOf(name);
    writeFileSync(join(folder, file), '\n', { flag: 'a' });
    expect(await revisionOf(folder)).not.toBe(await revisionOf(fixture(name)));
  });

  test('follows the files beside tokenizer.json only when they add to it', async () => {
    const folder = copyOf('tiny-bert');
    const before = await revisionOf(folder);
    writeFileSync(join(folder, 'vocab.txt'), 'unused');
    writeFileSync(join(folder, 'special_tokens_map.json'), '{"cls_token": "[CLS]"}');
    expect(await revisionOf(folder)).toBe(before);
    writeFileSync(join(folder, 'added_tokens.json'), '{"\\\\cap": 300}');
    expect(await revisionOf(folder)).not.toBe(before);
  });
});

describe('a clear error for', () => {
  const weightsOf = (name) => join(copyOf(name), 'pytorch_model.bin');
  const failure = (path) => expect(embedWith(join(path, '..'))).rejects;

  test.each(['tiny-bert-stream', 'tiny-albert'])('a pickle in %s that names code', async (name) => {
    const path = weightsOf(name);
    editBytes(path, 'collections\nOrderedDict', 'my_training\nOwnSettings');
    await failure(path).toThrow(
      'it names my_training.OwnSettings, and code in a checkpoint is never run',
    );
  });

  test.each(['tiny-bert-stream', 'tiny-albert'])('weights of %s cut short', async (name) => {
    const path = weightsOf(name);
    for (const size of [statSync(path).size - 30, 500, 2]) {
      truncateSync(path, size);
      await failure(path).toThrow('cannot be read as a PyTorch checkpoint');
    }
  });

  test('a tensor that reaches beyond its storage', async () => {
    const path = weightsOf('tiny-bert-stream');
    // The offset of the first tensor follows the instruction that loads its storage.
    editBytes(path, 'QK\x00', 'QK\x01');
    await failure(path).toThrow('a tensor reaches beyond its storage');
  });

  test('a Git LFS pointer', async () => {
    const path = weightsOf('tiny-albert');
    writeFileSync(path, 'version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n');
    await failure(path).toThrow('Run git lfs pull');
  });

  test.each([
    ['../other.bin', 'which is not a file beside it'],
    ['/other.bin', 'which is not a file beside it'],
    ['other.bin', 'has no other.bin, which its pytorch_model.bin.index.json names'],
  ])('a shard named %s', async (shard, message) => {
    const path = join(copyOf('tiny-roberta-shards'), 'pytorch_model.bin.index.json');
    editJson(path, (index) => (index.weight_map.other = shard));
    await failure(path).toThrow(message);
  });

  test.each([
    ['tiny-albert', 'spiece.model', 'text', 'is not a SentencePiece model'],
    ['tiny-bert-stream', 'vocab.txt', 'a\nb\n', 'vocab.txt lacks [UNK]'],
    ['tiny-bert-stream', 'added_tokens.json', '["a"]', 'should give each piece its id'],
    ['tiny-roberta-shards', 'merges.txt', '#version: 0.2\na,b\n', 'merges.txt, line 2'],
    ['tiny-roberta-shards', 'merges.txt', '', 'merges.txt has no merges'],
    ['tiny-bert', 'tokenizer.json', '{}', 'tokenizer.json cannot be used: model'],
    ['tiny-bert', 'tokenizer_config.json', '{"do_lower_case": "no"}', 'used: do_lower_case'],
    ['tiny-bert', 'config.json', '{"architectures": ["T5Model"]}', 'is a t5 model'],
    ['tiny-distilbert', 'config.json', '{"model_type": "distilbert"}', 'n_layers in its config'],
  ])('%s with a wrong %s', async (name, file, content, message) => {
    const path = join(copyOf(name), file);
    writeFileSync(path, content);
    await failure(path).toThrow(message);
  });
});
