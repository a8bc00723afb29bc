import { readFileSync } from 'node:fs';
import { compile } from '@mathlens/compute';
import { seededRandom } from '@mathlens/core/random';
import { compilePrediction, lossAndGradients } from '@mathlens/compute/training';
import { openCheckpoint } from '@mathlens/encoder';
import { expect, test } from 'vitest';
import { fixture } from '../../../test/scratch.ts';
import { tokenizeStatement } from '../src/index.ts';
import { batchBuilder, layoutFor } from '../src/neural/batch-layout.ts';
import { contrastInputs, contrastInputSpecs, contrastLoss } from '../src/neural/contrast.ts';
import {
  pairClassifier,
  pairClassifierSettings,
  siameseModel,
  siameseSizes,
} from '../src/neural/index.ts';
import { pairInputs } from '../src/neural/siamese-pairs.ts';
import { vectorsModel } from '../src/neural/siamese-scorer.ts';
import { statementEncoder, streamsOf, vocabulariesOf } from '../src/neural/streams.ts';

const { sizes, tokens, pairs, siamese, classifiers } = JSON.parse(
  readFileSync(new URL('fixtures/star.json', import.meta.url), 'utf8'),
);
const settings = {
  ...siameseSizes.compact,
  ...sizes,
  maxTokens: 64,
  dropout: 0,
  batchNegatives: 0,
  batchSize: 8,
};
const each = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([name, value]) => [name, change(value)]));
const gap = (a, b) =>
  a.length === b.length ? Math.max(...Array.from(a, (value, i) => Math.abs(value - b[i]))) : NaN;

async function scoresOf(model, weights) {
  const scorer = await model.scorer();
  const scores = await scorer.score(weights, pairs);
  await scorer.release();
  return scores;
}

async function gradientsOf(model, weights) {
  const program = await compile({
    inputs: { ...model.loss.inputs, ...each(model.loss.shapes, (shape) => ({ shape })) },
    compute(inputs) {
      const { value, gradients } = lossAndGradients(model.loss, inputs, inputs);
      return { value, ...gradients };
    },
  });
  const [first] = model.batches(pairs, seededRandom('any'));
  expect(first.pairs).toBe(pairs.length);
  const result = await program.run({ ...first.batch, ...weights });
  await program.release();
  return result;
}

test.each(Object.keys(siamese))("%s has PyTorch's scores, loss and gradients", async (kind) => {
  const expected = siamese[kind];
  const weights = each(expected.weights, (values) => Float32Array.from(values));
  const model = siameseModel(kind, { tokens, train: pairs }, settings);
  expect(model.vocabularies).toEqual(expected.vocabularies);
  expect(gap(await scoresOf(model, weights), expected.logits)).toBeLessThan(1e-5);

  const { value, ...gradients } = await gradientsOf(model, weights);
  expect(value[0]).toBeCloseTo(expected.loss, 5);
  expect(Object.keys(gradients).sort()).toEqual(Object.keys(expected.gradients).sort());
  for (const [name, values] of Object.entries(expected.gradients))
    expect(gap(gradients[name], values), name).toBeLessThan(1e-6);
});

test('contrast adds the cross-entropy of each true pair among the cosines of its rivals', async () => {
  const vectors = [
    [3, 4],
    [1, 0],
    [0, 2],
    [-1, 1],
    [5, 5],
  ];
  const truths = [
    [0, 1],
    [0, 3],
    [2, 1],
    [4, 3],
    [4, 2],
  ];
  const citations = [[1, 3], [], [1], [], [3, 2, 0]];
  const items = truths.map(([conjecture, premise]) => ({ conjecture, premise, label: 1 }));
  const batchIndexOf = new Map(vectors.map((_, at) => [at, at]));
  const program = await compile({
    inputs: { vectors: { shape: [6, 2] }, ...contrastInputSpecs(8) },
    compute: (inputs) => ({ loss: contrastLoss(inputs.vectors, inputs) }),
  });
  const { loss } = await program.run({
    vectors: Float32Array.from([...vectors.flat(), 0, 0]),
    ...contrastInputs(
      { items: [{ conjecture: 2, premise: 4, label: 0 }, ...items], batchIndexOf },
      8,
      citations,
    ),
  });
  await program.release();
  const angles = vectors.map(([x, y]) => Math.atan2(y, x));
  const odds = (a, b) => Math.exp(10 * Math.cos(angles[a] - angles[b]));
  const rivalOf = { 0: 2, 2: 3, 4: 1 };
  const losses = truths.map(([a, b]) => Math.log1p(odds(a, rivalOf[a]) / odds(a, b)));
  expect(loss[0]).toBeCloseTo(losses.reduce((a, b) => a + b) / truths.length, 4);
});

test.each(Object.keys(siamese))('%s goes on from the scores of its bag of tokens', async (kind) => {
  const model = siameseModel(kind, { tokens, train: pairs }, { ...settings, pretrainEpochs: 1 });
  const bag = model.pretraining.model;
  const random = seededRandom('moved');
  // Weight decay shrinks even the weights that have no gradient.
  const gradients = await gradientsOf(bag, bag.start);
  const moved = Object.fromEntries(
    Object.entries(bag.start).map(([name, values]) => [
      name,
      values.map((value, at) => (gradients[name][at] === 0 ? value / 4 : value + random() - 0.5)),
    ]),
  );
  const scores = await scoresOf(bag, moved);
  const whole = await scoresOf(model, model.pretraining.startFrom(moved));
  expect(gap(whole, scores)).toBeLessThan(0.02 * (Math.max(...scores) - Math.min(...scores)));
});

test('token dropout turns its share of the tokens into unknown ones, in pretraining too', () => {
  function knownIn(tokenDropout) {
    const own = { ...settings, tokenDropout, pretrainEpochs: 1 };
    const model = siameseModel('single-attention', { tokens, train: pairs }, own);
    const entries = model.vocabularies[0].length;
    const known = [0, 0];
    for (let seed = 0; seed < 50; seed++) {
      for (const { batch } of model.batches(pairs, seededRandom(seed)))
        known[0] += batch.ids0.filter(Boolean).length;
      for (const { batch } of model.pretraining.model.batches(pairs, seededRandom(seed)))
        known[1] += batch.counts.reduce((sum, count, at) => (at % entries ? sum + count : sum), 0);
    }
    return known;
  }
  const [all, some] = [knownIn(0), knownIn(0.3)];
  expect(some.map((count, at) => count / all[at])).toEqual([
    expect.closeTo(0.7, 1),
    expect.closeTo(0.7, 1),
  ]);
});

test.each(Object.keys(classifiers))(
  'a pair classifier on %s reads pairs as transformers does',
  async (name) => {
    const checkpoint = await openCheckpoint({ folder: fixture(name) });
    const model = await pairClassifier(checkpoint, tokens, {
      ...pairClassifierSettings,
      maxTokens: 40,
      batchSize: 8,
    });
    const { answer, logits, gradients } = classifiers[name];
    const weights = { ...model.start, 'answer.weight': Float32Array.from(answer) };
    expect(gap(await scoresOf(model, weights), logits)).toBeLessThan(1e-4);
    const ours = await gradientsOf(model, weights);
    expect(Object.keys(gradients)).toHaveLength(4);
    for (const [key, values] of Object.entries(gradients))
      expect(gap(ours[key], values), key).toBeLessThan(1e-4);
  },
);

test.each([
  ['tiny-gpt2', 'wpe.weight'],
  ['tiny-llama', 'embed_tokens.weight'],
  ['tiny-modernbert', 'embeddings.norm.weight'],
  ['tiny-mpnet', 'encoder.relative_attention_bias.weight'],
])("a pair classifier on %s has the loss's slope as its gradient for %s", async (name, key) => {
  const checkpoint = await openCheckpoint({ folder: fixture(name) });
  const own = { ...pairClassifierSettings, maxTokens: 24, batchSize: 8 };
  const model = await pairClassifier(checkpoint, tokens, own);
  const weights = { ...model.start, 'answer.weight': model.start['answer.weight'].map(Math.sign) };
  const gradient = (await gradientsOf(model, weights))[key];
  const [slope, step] = [Math.hypot(...gradient), 0.01];
  const scorer = await model.scorer();
  async function lossAt(distance) {
    const moved = weights[key].map((value, at) => value + (distance * gradient[at]) / slope);
    const logits = await scorer.score({ ...weights, [key]: moved }, pairs);
    const losses = logits.map((x, at) => Math.log1p(Math.exp(pairs[at].label ? -x : x)));
    return losses.reduce((a, b) => a + b) / pairs.length;
  }
  const rise = (await lossAt(step)) - (await lossAt(-step));
  await scorer.release();
  expect(rise / (2 * step * slope)).toBeCloseTo(1, 1);
});

test("a word or a symbol changes STAR's vector, and padding or company does not", async () => {
  const texts = [
    'Let a group $x = a$ is',
    'Let is group $x = a$ is',
    'Let a group $x + a$ is',
    'Let $a$ group $x = a$ is',
  ];
  const streams = streamsOf.star;
  const vocabularies = vocabulariesOf(streams, tokens);
  const encode = statementEncoder(streams, vocabularies, 64);
  const [base, ...changed] = texts.map((text) => encode(tokenizeStatement(text)));
  const others = tokens.map(encode);
  const weights = each(siamese.star.weights, (values) => Float32Array.from(values));
  async function vectors(statements, room) {
    const layout = layoutFor(2, statements, statements, room);
    const vocabulary = vocabularies.map(({ length }) => length);
    const program = await compilePrediction(
      vectorsModel({ ...sizes, streams, vocabulary, layout }),
    );
    const batch = batchBuilder(layout);
    expect(batch.add(statements)).toBe(true);
    const all = await program.run(weights, batch.inputs());
    await program.release();
    return statements.map((_, at) => all.slice(at * sizes.width, (at + 1) * sizes.width));
  }
  const [alone] = await vectors([base], 1);
  const crowded = await vectors([...others, ...changed, base], 30);
  expect(gap(crowded.at(-1), alone)).toBeLessThan(1e-6);
  for (const vector of crowded.slice(others.length, -1))
    expect(gap(vector, alone)).toBeGreaterThan(1e-3);
});

test("a batch's own negatives hold no known premise, and keep the classes balanced", () => {
  const citations = [[1, 3], [], [1], [], [3]];
  const batchIndexOf = new Map([0, 1, 2, 3, 4].map((statement) => [statement, statement]));
  const { conjectures, premises, signs, shares } = pairInputs(
    { items: pairs, batchIndexOf },
    { capacity: 32, batchNegatives: 0.5, citations },
    seededRandom('any'),
  );
  const added = [...shares.keys()].filter((at) => at >= pairs.length && shares[at] > 0);
  expect(added.length).toBeGreaterThan(5);
  for (const at of added)
    expect([conjectures[at], ...citations[conjectures[at]]]).not.toContain(premises[at]);
  expect(shares.reduce((sum, share, at) => sum + share * signs[at], 0)).toBeCloseTo(0, 6);
});
