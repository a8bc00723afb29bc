import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { referenceSettings } from '@mathlens/probe/settings';
import { parseHTML } from 'linkedom';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../../test/scratch.ts';
import { madeUpResults } from '../../../test/bench/report-results.ts';
import { aggregateModel, reportHtml, reportText, writeReport } from '../src/index.ts';

const info = {
  name: 'tiny',
  origin: 'hub',
  revision: 'a'.repeat(40),
  architecture: 'bert',
  blocks: 2,
  width: 8,
};
const scores = ([uuas, dspr]) => ({ uuas, dspr, loss: 1 });
const run = (seed, dev, test) => ({
  seed,
  devLosses: [2, 1],
  bestEpoch: 2,
  dev: scores(dev),
  test: scores(test),
});

// Layer 2 is best on test, and on dev for neither score.
const probed = [
  { layer: 2, runs: [run(1, [0.1, 0.1], [0.9, 0.9]), run(2, [0.1, 0.1], [0.9, 0.9])] },
  { layer: 0, runs: [run(1, [0.7, 0.2], [0.2, -0.3]), run(2, [0.5, 0.2], [0.6, -0.3])] },
  { layer: 1, runs: [run(1, [0.3, 0.8], [0.5, 0.25]), run(2, [0.8, 0.6], [0.5, 0.75])] },
];

function resultsOf(model, { title = 'Title', modelWritten = false, layers = probed } = {}) {
  const probing = {
    corpus: { title, modelWritten, sha256: '' },
    sample: {
      settings: { minTokens: 3, maxTokens: 64, seed: 0 },
      counts: { read: 9, usable: 7, rejected: { duplicate: 2 } },
      sizes: { train: 5, dev: 1, test: 1 },
    },
    probe: referenceSettings,
    seeds: layers[0].runs.map(({ seed }) => seed),
    chain: { dev: { uuas: 0.4, dspr: 0.5 }, test: { uuas: 0.45, dspr: 0.55 } },
    models: [aggregateModel(model, layers)],
  };
  return { title, description: title, probing };
}

test('the best layer is chosen on dev and reported on test, with the sample deviation', () => {
  const { best, layers } = aggregateModel(info, probed);
  expect(layers.map(({ layer }) => layer)).toEqual([0, 1, 2]);
  expect(best).toEqual({
    uuas: {
      layer: 0,
      mean: expect.closeTo(0.4, 12),
      deviation: expect.closeTo(Math.sqrt(0.08), 12),
    },
    dspr: { layer: 1, mean: 0.5, deviation: expect.closeTo(Math.sqrt(0.125), 12) },
  });
});

test('one seed has no deviation, and a score that is undefined has no best layer', () => {
  const layers = [{ layer: 0, runs: [run(1, [0.5, null], [0.25, null])] }];
  const results = resultsOf(info, { layers });
  expect(results.probing.models[0].best).toEqual({
    uuas: { layer: 0, mean: 0.25, deviation: null },
    dspr: null,
  });
  expect(reportText(results)).toMatch(/^0 +\* 0\.250 +n\/a$/m);
  expect(reportHtml(results)).not.toMatch(/NaN|undefined|null/);
});

test('the page draws a point for each layer and score', () => {
  const { document } = parseHTML(reportHtml(resultsOf(info)));
  const plots = [...document.querySelectorAll('#figure-layers svg[role=img]')];
  expect(plots.map((plot) => plot.querySelectorAll('circle[r="2.5"]').length)).toEqual([3, 3]);
  expect(document.querySelector('tbody').textContent).toMatch(
    /tiny\s*0\.400 ± 0\.283\s*0\s*0\.500 ± 0\.354\s*1/,
  );
});

test('a point of the breakdowns has its count, and one of a single formula is not drawn', () => {
  const results = madeUpResults({ names: ['one'], layers: 2, seeds: 1 });
  const figure = () => parseHTML(reportHtml(results)).document.getElementById('figure-breakdowns');
  expect(figure().textContent).toContain('operator (30)');
  for (const slice of Object.values(results.probing.models[0].controls.breakdowns).flat())
    slice.formulas = 1;
  expect(figure()).toBeNull();
});

test.each([reportHtml, reportText])('model-written data and controls are labelled', (render) => {
  expect(render(resultsOf(info))).not.toMatch(/model-written|\(control\)/);
  expect(render(resultsOf(info, { modelWritten: true }))).toContain('model-written');
  expect(render(resultsOf({ ...info, origin: 'untrained' }))).toContain('tiny (control)');
});

test("users' text stays text", async () => {
  const name = '=cmd,"<script>x</script>&';
  const folder = scratchFolder();
  await writeReport(folder, resultsOf({ ...info, name }, { title: name }));
  const { document } = parseHTML(readFileSync(join(folder, 'report.html'), 'utf8'));
  expect(document.querySelector('script')).toBeNull();
  expect(document.querySelector('h1').textContent).toBe(name);
  expect(readFileSync(join(folder, 'runs.csv'), 'utf8').split('\n')[1]).toBe(
    `"'=cmd,""<script>x</script>&",0,1,2,2,1,0.7,0.2,1,0.2,-0.3`,
  );
});

test('our curves join the published ones only on ARQMath', () => {
  const ids = ['google-bert/bert-base-cased', 'FacebookAI/roberta-base', 'albert/albert-base-v2'];
  const results = madeUpResults({ names: ids, layers: 2, seeds: 1 });
  for (const { model } of results.probing.models) model.id = model.name;
  delete results.probing.explorer;
  function legend() {
    const { document } = parseHTML(reportHtml(results));
    const entries = document.querySelectorAll('#figure-published-layers li');
    return [...entries].map(({ textContent }) => textContent.trim());
  }
  expect(legend()).toEqual(ids.map((id) => `${id}, as published`));
  results.probing.corpus.title = 'some ARQMath threads';
  expect(legend()).toEqual(ids.flatMap((id) => [id, `${id}, as published`]));
});
