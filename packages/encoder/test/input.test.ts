// What a model is given: a decoder's start piece, a repeated formula, and the pooling of its pieces.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { fixture } from '../../../test/scratch.ts';
import { checkpointFingerprint, embed, openCheckpoint } from '../src/index.ts';
import { closeTo, copyOf, editJson, embedWith } from './folders.ts';
import { piecesOf } from './reference.ts';

vi.mock('../src/architectures/families.ts', async (table) => {
  const { toy } = await import('./toy-family.ts');
  const { countKey } = await import('../src/architectures/config.ts');
  const readConfig = (file) => ({
    ...toy.readConfig(file),
    causal: true,
    startPiece: file.read({ start: countKey().optional() }).start,
  });
  return { ...(await table()), toy: { ...toy, readConfig } };
});

const roberta = fixture('tiny-roberta');
const { vocab } = JSON.parse(readFileSync(join(roberta, 'tokenizer.json'), 'utf8')).model;
const tokens = ['a', '+', '\\varepsilon', '1234'];
const piecesWith = async (source, formula = tokens) =>
  (await piecesOf(await openCheckpoint(source), [formula]))[0];

/** RoBERTa's tokenizer, which by itself puts a piece on each side of a text, with these roles. */
function decoder(roles, config = { start: 7 }) {
  const folder = copyOf('tiny-roberta');
  const content = { model_type: 'toy', depth: 2, size: 4, pieces: 1000, ...config };
  writeFileSync(join(folder, 'config.json'), JSON.stringify(content));
  editJson(join(folder, 'tokenizer_config.json'), (settings) => Object.assign(settings, roles));
  return { folder, randomWeights: 0 };
}
const unnamed = { bos_token: null, eos_token: null };

describe('a decoder', () => {
  test.each([
    ['bos', {}, vocab['<s>']],
    ['eos', { bos_token: null }, vocab['</s>']],
    ['bos with its flags', { bos_token: { content: '<pad>' } }, vocab['<pad>']],
    ["config's start piece", unnamed, 7],
  ])('reads its %s once, then the formula, and nothing more', async (_, roles, start) => {
    const { ids, owners } = await piecesWith({ folder: roberta });
    expect(await piecesWith(decoder(roles))).toEqual({
      ids: [start, ...ids.slice(1, -1)],
      owners: owners.slice(0, -1),
    });
  });

  test('takes its start piece from special_tokens_map.json, which its fingerprint follows', async () => {
    const source = decoder(unnamed);
    const before = await checkpointFingerprint(source);
    writeFileSync(join(source.folder, 'special_tokens_map.json'), '{"eos_token": "</s>"}');
    expect((await piecesWith(source)).ids[0]).toBe(vocab['</s>']);
    expect(await checkpointFingerprint(source)).not.toBe(before);
  });

  test.each([{ markers: ['<s>', ''] }, { repeated: true }])(
    'with %o has one start piece',
    async (settings) => {
      const { ids } = await piecesWith({ ...decoder({}), ...settings });
      expect(ids.lastIndexOf(vocab['<s>'])).toBe(0);
    },
  );

  test('with no start piece anywhere is refused', async () => {
    await expect(piecesWith(decoder(unnamed, {}))).rejects.toThrow('a bos_token');
  });

  test("lets a token see the formula's end only when it is repeated", async () => {
    const firstTokens = async (repeated) => {
      const checkpoint = await openCheckpoint({ ...decoder({}), repeated });
      const [, , last] = await embed(checkpoint, [[...'a+b'], [...'a+c']]);
      return last.map((vectors) => [...vectors.subarray(0, 4)]);
    };
    const [once, twice] = [await firstTokens(false), await firstTokens(true)];
    expect(once[0]).toEqual(closeTo(once[1]));
    expect(twice[0]).not.toEqual(closeTo(twice[1]));
  });
});

describe.each(['tiny-bert', 'tiny-roberta'])('%s', (name) => {
  const folder = fixture(name);
  const written = {
    text: 'a+\\varepsilon',
    tokens: tokens.slice(0, 3),
    spans: [
      [0, 1],
      [1, 2],
      [2, 13],
    ],
  };

  test('gives a repeated formula the vectors of its second copy', async () => {
    const shifted = written.spans.map((span) => span.map((at) => at + 14));
    const doubled = { ...written, text: `${written.text} ${written.text}`, spans: shifted };
    const [spaced, asWritten] = (await embedWith(folder, [[...tokens, ...tokens], doubled]))[2];
    const repeated = (await embedWith(folder, [tokens, written], { repeated: true }))[2];
    expect([...repeated[0]]).toEqual(closeTo(spaced.subarray(16 * tokens.length)));
    expect([...repeated[1]]).toEqual(closeTo(asWritten));
  });

  test("gives a token its last piece's state", async () => {
    // A token that is only the last character of another has just that piece.
    const lastOf = (formula) => ({
      ...formula,
      spans: formula.spans.map(([, to]) => [to - 1, to]),
    });
    const spans = [...tokens.join(' ').matchAll(/\S+/g)].map(({ 0: token, index }) => [
      index,
      index + token.length,
    ]);
    const formulas = [lastOf({ text: tokens.join(' '), tokens, spans }), lastOf(written)];
    const expected = (await embedWith(folder, formulas))[2];
    for (const [at, formula] of [tokens, written].entries()) {
      const [last] = (await embedWith(folder, [formula], { pooling: 'last' }))[2];
      expect([...last]).toEqual(closeTo(expected[at]));
    }
    expect([...(await embedWith(folder, [tokens]))[2][0]]).not.toEqual(closeTo(expected[0]));
  });
});

test('a formula that is too long only when repeated, and an unknown pooling, are named', async () => {
  await expect(embedWith(roberta, [new Array(80).fill('x')], { repeated: true })).rejects.toThrow(
    '162 pieces when it is repeated',
  );
  await expect(embedWith(roberta, [['x']], { pooling: 'first' })).rejects.toThrow('mean or last');
});
