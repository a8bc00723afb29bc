import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { fixture, folderWith, scratchFolder } from '../../../test/scratch.ts';
import { checkpointFingerprint } from '../src/index.ts';
import { piecesBeside, tokenizerIn, tokenizerOf, vocabularyFiles } from './tokenizer-cases.ts';

const { texts, vocabularies, cases } = JSON.parse(readFileSync(fixture('tokenizers.json'), 'utf8'));

const nameOf = ({ vocabulary, files, definition }) =>
  `${vocabulary} ${JSON.stringify(files ?? definition).slice(0, 160)}`;

test.each(cases.map((given) => [nameOf(given), given]))('as in Python: %s', async (_, given) => {
  const { pieces, single, pair } = await tokenizerOf(given, vocabularies, scratchFolder);
  expect(
    texts.map((text, at) => piecesBeside(given.pieces[at], pieces(text), given.offsets)),
  ).toEqual(given.pieces);
  const [x, two] = ['x', '2'].map((text) => pieces(text).map(({ id }) => id));
  expect([single[0], x, single[1]].flat()).toEqual(given.single);
  expect([pair[0], x, pair[1], two, pair[2]].flat()).toEqual(given.pair);
});

describe('refused by name:', () => {
  const split = { type: 'Split', pattern: { String: '+' }, behavior: 'Isolated' };
  const bert = { type: 'BertProcessing', cls: ['<s>', 1], sep: ['</s>', 2] };
  const [a, b] = ['A', 'B'].map((id) => ({ Sequence: { id } }));
  const template = { type: 'TemplateProcessing', single: [a], pair: [a, b], special_tokens: {} };

  test.each([
    ['normalizer Shout is not', { normalizer: { type: 'Shout' } }],
    ['pre-tokenizer UnicodeScripts is not', { pre_tokenizer: { type: 'UnicodeScripts' } }],
    ['model Char is not', { model: { type: 'Char' } }],
    ['post-processor Wrap is not', { post_processor: { type: 'Wrap' } }],
    ['part rewriter of', { rewriter: {} }],
    ['option twice of its pre-tokenizer Split', { pre_tokenizer: { ...split, twice: true } }],
    ['option greedy of its model BPE', { model: { greedy: true } }],
    ['option rare of its added token q', { added_tokens: [{ id: 900, content: 'q', rare: true }] }],
    ['behavior of its pre-tokenizer Split', { pre_tokenizer: { ...split, behavior: 'Kept' } }],
    ['pattern (a)?(?(1)b) of', { pre_tokenizer: { ...split, pattern: { Regex: '(a)?(?(1)b)' } } }],
    ['dropout of its BPE', { model: { dropout: 0.1 } }],
    ['merge "x ☃"', { model: { merges: ['x ☃'] } }],
    ['"$B $A" where', { post_processor: { ...template, pair: [b, a] } }],
    [
      'not define x',
      { post_processor: { ...template, single: [a, { SpecialToken: { id: 'x' } }] } },
    ],
    ['BertProcessing after', { post_processor: { type: 'Sequence', processors: [bert, bert] } }],
  ])('%s', (message, definition) =>
    expect(tokenizerOf({ vocabulary: 'plain', definition }, vocabularies)).rejects.toThrow(message),
  );

  test.each([
    ['plain', { unk_token: '?!' }],
    ['wordPiece', { unk_token: '?!' }],
    ['wordLevel', { unk_token: '?!' }],
    ['unigram', { unk_id: null }],
  ])('a character that %s lacks, with no unknown piece', async (vocabulary, model) => {
    const { pieces } = await tokenizerOf({ vocabulary, definition: { model } }, vocabularies);
    expect(() => pieces('☃')).toThrow('has no piece for "☃"');
  });

  const settings = (content) => ({ 'tokenizer_config.json': JSON.stringify(content) });
  test.each([
    ["does not look like RoBERTa's", vocabularyFiles(vocabularies.bytes)],
    ['tokenizer.model alone is not supported. Write one', { 'tokenizer.model': '' }],
    ['for T5Tokenizer', { 'spiece.model': '', ...settings({ tokenizer_class: 'T5Tokenizer' }) }],
    ['fix_mistral_regex', settings({ fix_mistral_regex: true })],
  ])('%s', (message, files) =>
    expect(tokenizerIn({ folder: folderWith(files) })).rejects.toThrow(message),
  );
});

test("a borrowed tokenizer's fingerprint follows the config.json that decides its class", async () => {
  const [gpt2, qwen2] = await Promise.all(
    ['gpt2', 'qwen2'].map((model_type) => {
      const config = { 'config.json': JSON.stringify({ model_type }) };
      const folder = folderWith({ ...vocabularyFiles(vocabularies.bytes), ...config });
      return checkpointFingerprint({ folder: fixture('tiny-bert'), tokenizer: { folder } });
    }),
  );
  expect(gpt2).not.toBe(qwen2);
});
