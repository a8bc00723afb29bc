import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fixture } from '../../../test/scratch.ts';
import { openCheckpoint } from '../src/index.ts';
import { openLanguageModel } from '../src/language-model/index.ts';
import { closeTo, copyOf } from './folders.ts';

const { formulas, cases } = JSON.parse(readFileSync(fixture('tiny-heads/losses.json'), 'utf8'));
const at = (name) => name && { folder: fixture(name) };
const open = async (source, options) =>
  openLanguageModel(await openCheckpoint(source), { threads: 1, ...options });
const unchanged = async (states) => states;
const halve = async (states) => states.map((own) => own.map((value) => value / 2));
const expected = (name, halved) =>
  cases
    .find((one) => one.folder === name && one.halved === halved)
    .losses.map((losses) => closeTo(losses, 3));
const lossesOf = (found, edit = 0) => found.map(({ losses }) => losses[edit]);

test.each(cases.filter(({ halved }) => !halved))(
  'the loss of $folder equals that of transformers',
  async ({ folder, base, tokenizer, mask }) => {
    const source = { ...at(folder), base: at(base), tokenizer: at(tokenizer) };
    if (mask) {
      source.folder = copyOf(folder);
      writeFileSync(join(source.folder, 'special_tokens_map.json'), `{"mask_token":"${mask}"}`);
    }
    const found = await (await open(source)).losses(formulas, 1, [unchanged]);
    expect(lossesOf(found)).toEqual(expected(folder));
  },
);

test.each(['tiny-gpt2', 'tiny-roberta'])(
  'an edit of %s reaches all pieces of the formula, read once, and no special piece',
  async (name) => {
    const model = await open({ ...at(name), repeated: true, pooling: 'last' });
    const found = await model.losses(formulas, 1, [halve, unchanged]);
    expect(lossesOf(found, 0)).toEqual(expected(name, true));
    expect(lossesOf(found, 1)).toEqual(expected(name));
  },
);

test.each([0, 2])('the pass resumes from layer %i, also a block at a time', async (layer) => {
  const model = await open(at('tiny-gpt2'), { weightsGB: 1e-9 });
  const tooLong = new Array(200).fill('x');
  const [unread, ...found] = await model.losses([tooLong, ...formulas], layer, [unchanged]);
  expect(unread).toBeNull();
  expect(lossesOf(found)).toEqual(expected('tiny-gpt2'));
});

test('a written formula is scored from its first token to its last, without its markers', async () => {
  const model = await open({ ...at('tiny-bert-uncased'), markers: ['$', '$'] });
  const formula = {
    text: String.raw`x\,+y`,
    tokens: ['x', '+', 'y'],
    spans: [0, 3, 4].map((start) => [start, start + 1]),
  };
  const [{ tokens, losses }] = await model.losses([formula], 1, [unchanged]);
  expect(tokens).toEqual([0, -1, -1, 1, 2]);
  expect(losses[0]).toHaveLength(5);
});

test.each([
  [at('tiny-bert'), 'its weights lack cls.predictions.transform.dense.weight'],
  [at('tiny-gpt-neox'), 'it was saved as GPTNeoXForSequenceClassification'],
  [{ ...at('tiny-qwen2'), tokenizer: at('tiny-llama') }, 'it was saved as Qwen2ForToken'],
  [{ ...at('tiny-gpt2'), randomWeights: 0 }, 'it was never trained'],
  [at('tiny-modernbert'), 'its tokenizer has no mask_token'],
])('a model with no head is told so: %#', async (source, reason) => {
  await expect(open(source)).rejects.toThrow(`has no language-model head: ${reason}`);
});
