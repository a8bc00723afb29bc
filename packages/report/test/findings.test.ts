import { expect, test } from 'vitest';
import { madeUpResults } from '../../../test/bench/report-results.ts';
import { findingsOf } from '../src/findings.ts';

const made = () => madeUpResults({ names: ['low', 'middle', 'high'], layers: 4, seeds: 2 });
const claims = (results) => findingsOf(results).map(([claim]) => claim);

test('the findings name the model and the layer that are best on dev', () => {
  const results = made();
  results.probing.models[0].best.uuas.mean = 0.99;
  results.probing.models[2].best.uuas.mean = 0.6789;
  expect(claims(results)).toEqual([
    'Layer 3 of high gives back operator trees best.',
    'It beats every control.',
    'middle comes next.',
  ]);
  expect(findingsOf(results)[0][1]).toMatch(/finds 67\.9% .* next finds 48\.0%/);
});

test('a margin whose interval holds zero is no win, and missing controls are said', () => {
  const results = made();
  const best = results.probing.models[2];
  best.controls.against.find(({ name }) => name === 'untrained').margin.uuas.low = -0.001;
  expect(claims(results)[1]).toBe('It does not clearly beat the same model untrained.');
  delete best.controls;
  expect(claims(results)[1]).toBe('This run has no controls.');
});

test('the difference to the next model has its sign, whichever came first in the pair', () => {
  const results = made();
  const difference = { uuas: { value: -0.03, low: -0.05, high: 0.01 } };
  results.probing.comparisons = [{ first: 'middle', second: 'high', difference }];
  expect(findingsOf(results)[2][1]).toMatch(/-3\.0 points .*-5\.0 to 1\.0.*cannot be told apart/);
  results.probing.comparisons = [{ first: 'high', second: 'middle', difference }];
  expect(findingsOf(results)[2][1]).toMatch(/\+3\.0 points .*-1\.0 to 5\.0/);
});

test('a model that skipped formulas is set against the chain on the others', () => {
  const results = made();
  const best = results.probing.models[2];
  best.reading = { overLong: 3, unaligned: 0 };
  best.controls.against.find(({ name }) => name === 'chain').scores.uuas.value = 0.555;
  expect(findingsOf(results)[0][1]).toMatch(/that the model could read, .* finds 55\.5%/);
});

test('a premise model wins nothing in a setting that it had to itself', () => {
  const names = ['random-1', 'random-2', 'random-5'];
  const model = (name, value, settings) => ({
    name,
    pairs: settings.map((setting) => ({
      setting,
      dev: { f1: { value } },
      test: { f1: { value } },
    })),
  });
  const models = [model('bm25', 0.7, names), model('ranker', 0.9, ['random-1'])];
  const premises = { settings: names.map((name) => ({ name })), models };
  expect(claims({ premises })).toEqual([expect.stringContaining('“ranker” is best')]);
});
