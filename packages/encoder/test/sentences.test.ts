import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { fixture } from '../../../test/scratch.ts';
import { openCheckpoint } from '../src/model.ts';
import { openSentenceEncoder } from '../src/sentences.ts';

const { texts, vectors } = JSON.parse(readFileSync(fixture('sentences.json'), 'utf8'));
const open = async (name, few) =>
  openSentenceEncoder(await openCheckpoint({ folder: fixture(name) }), { threads: 1, few });

test.for([
  ['tiny-bert', false],
  ['tiny-mpnet', true],
])('%s gives the mean-pooled vectors of transformers', async ([name, few]) => {
  const encoder = await open(name, few);
  expect([...(await encoder.encode(texts))]).toEqual(
    vectors[name].map((value) => expect.closeTo(value, 4)),
  );
  await encoder.release();
});

test('a long text loses its middle, and keeps both ends', async () => {
  const encoder = await open('tiny-bert', true);
  const filler = ' x'.repeat(200);
  const [whole, middle, start, end] = await Promise.all(
    ['aaa', 'aba', 'baa', 'aab'].map((letters) =>
      encoder.encode([[...letters].join(`${filler} `)]),
    ),
  );
  expect(middle).toEqual(whole);
  expect(start).not.toEqual(whole);
  expect(end).not.toEqual(whole);
  await encoder.release();
});
