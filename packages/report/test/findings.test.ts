import { expect, test } from 'vitest';
import { madeUpResults } from '../../../test/bench/report-results.ts';
import { findingsOf } from '../src/findings.ts';
import { probingNotices } from '../src/notes.ts';

const made = () => madeUpResults({ names: ['low', 'middle', 'high'], layers: 4, seeds: 2 });
const claims = (results) => findingsOf(results).map(([claim]) => claim);
const marginOf = (model, name) => model.controls.against.find((one) => one.name === name).margin;

test('the findings name the model and the layer that are best on dev', () => {
  const results = made();
  const [low, , high] = results.probing.models;
  low.best.uuas.mean = 0.99;
  high.layers[3].test.uuas.mean = 0.6789;
  high.layers[2].test.uuas.mean = 0.7;
  high.layers[1].test.uuas.mean = 0.6;
  high.layers[1].lessBest = { value: -0.08, low: -0.17, high: 0.01 };
  high.layers[2].lessBest = { value: 0.02, low: 0.01, high: 0.03 };
  expect(claims(results)).toEqual([
    'On dev, a probe finds the most edges at layer 3 of high.',
    expect.stringMatching(/^It beats [^.]*\.$/),
    'On dev, middle comes next.',
  ]);
  expect(findingsOf(results)[0][1]).toMatch(
    /finds 67\.9% .* next finds 48\.0%\. On test, layer 2 scores higher, with 70\.0%.* cannot tell layer 3 apart from layer 1\.$/,
  );
});

test('a margin is a win, a tie or a loss by its interval, and missing controls are said', () => {
  const results = made();
  const best = results.probing.models[2];
  marginOf(best, 'untrained').uuas.low = -0.001;
  marginOf(best, 'chain').uuas = { value: -0.36, low: -0.4, high: -0.3 };
  expect(claims(results)[1]).toBe(
    'It scores clearly below the chain baseline. It cannot be told apart from the same model untrained. It beats its embedding layer.',
  );
  delete best.controls;
  expect(claims(results)[1]).toBe('This run has no controls.');
});

test("selectivity is no win, and is given with the twin's", () => {
  const results = made();
  const task = results.probing.models[2].controls.against.at(-1);
  task.margin.uuas = { value: 0.15, low: 0.11, high: 0.19 };
  task.untrained = { margin: { uuas: { value: 0.14, low: 0.1, high: 0.18 } } };
  const [claim, evidence] = findingsOf(results)[1];
  expect(claim).not.toMatch(/control task|every control/);
  expect(evidence).toMatch(/selectivity is \+15\.0 .* untrained \+14\.0 .* nothing by itself/);
});

test('one test formula gives no verdict, whatever intervals the results hold', () => {
  const results = made();
  results.probing.sample.sizes.test = 1;
  expect(claims(results)[1]).toBe('There are too few test formulas for a verdict.');
  expect(findingsOf(results).join()).not.toContain('95% interval');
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

test('a probe gets a warning if its best epoch is the last that maxEpochs allows', () => {
  const { probing } = madeUpResults({ names: ['one'], layers: 2, seeds: 1 });
  const [{ layers, controls }] = probing.models;
  for (const { runs } of [layers[0], ...controls.untrainedLayers]) runs[0].bestEpoch = 30;
  expect(probingNotices(probing)).toEqual([expect.stringMatching(/limit of 40.*one \(layer 1\)/)]);
  const probe = { ...probing.probe, maxEpochs: 100 };
  expect(probingNotices({ ...probing, probe })).toEqual([]);
});

const estimate = (value) => ({ value, low: value - 0.01, high: value + 0.01 });
const onPairs = (name, [dev, test], settings) => ({
  name,
  pairs: settings.map((setting) => ({
    setting,
    dev: { f1: estimate(dev) },
    test: { f1: estimate(test) },
  })),
});

test('a premise model wins nothing in a setting that it had to itself', () => {
  const names = ['random-1', 'random-2', 'random-5'];
  const models = [onPairs('bm25', [0.7, 0.7], names), onPairs('ranker', [0.9, 0.9], ['random-1'])];
  const premises = { settings: names.map((name) => ({ name })), models };
  expect(claims({ premises })).toEqual([expect.stringContaining('“ranker” has the highest')]);
});

test('a premise model that is best only on dev does not lead the findings', () => {
  const models = Object.entries({ star: [0.9, 0.7], ranker: [0.8, 0.8], bm25: [0.7, 0.79] }).map(
    ([name, scores]) => onPairs(name, scores, ['random-1']),
  );
  expect(findingsOf({ premises: { settings: [{ name: 'random-1' }], models } })).toEqual([
    [
      expect.stringContaining('“ranker” has the highest test F1'),
      expect.stringMatching(/overlaps that of “bm25” .* choose “star”, which is in place 3/),
    ],
  ]);
});
