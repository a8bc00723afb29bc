// Holds this commit to each release that test/release/record.ts has recorded.
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { tokenTree } from '@mathlens/corpus';
import { loadLayer } from '@mathlens/encoder';
import { operatorTree } from '@mathlens/latex';
import { compareResults, openTreeReader, readExperiment, runExperiment } from '@mathlens/nx-plugin';
import { readIndex, suggestPremises } from '@mathlens/premises';
import { pairModelFormat, readParameters, siameseModel } from '@mathlens/premises/neural';
import { readProbe } from '@mathlens/probe';
import { readResults, writeReport } from '@mathlens/report';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { conjectures, experiment, formula } from './release/inputs.ts';
import { surfaceOf } from './release/surface.ts';
import { fixture, scratchFolder } from './scratch.ts';

// Scores can only be repeated on the same gold trees, and the parser has corrected some since.
const recordedHeads = vi.hoisted(() => new Map());
vi.mock('@mathlens/latex', async (importOriginal) => {
  const latex = await importOriginal();
  const operatorTree = (formula, options) => {
    const tree = latex.operatorTree(formula, options);
    return { ...tree, heads: recordedHeads.get(formula) ?? tree.heads };
  };
  return { ...latex, operatorTree };
});

const surface = await surfaceOf(fileURLToPath(new URL('..', import.meta.url)));

/** The same value, but for the last digits, in which processors differ. */
const about = (value) =>
  JSON.parse(JSON.stringify(value), (_, part) =>
    typeof part === 'number' ? expect.closeTo(part, 3) : part,
  );
/** The release's intervals of DSpr were off centre, and it gave intervals from too few formulas. */
const withSoundIntervals = (value) =>
  JSON.parse(JSON.stringify(value), (key, part) =>
    ['dspr', 'apart'].includes(key) && part?.low !== undefined ? { value: part.value } : part,
  );
const filesIn = (folder, pattern) =>
  readdirSync(folder, { recursive: true })
    .filter((path) => pattern.test(path))
    .sort();

describe.each(readdirSync(fixture('releases')))('of the release %s', (commit) => {
  const at = (...path) => join(fixture('releases'), commit, ...path);
  const recorded = (...path) => JSON.parse(readFileSync(at(...path), 'utf8'));

  function copyOfStore() {
    const store = scratchFolder();
    cpSync(at('store'), store, { recursive: true });
    vi.stubEnv('MATHLENS_CACHE', store);
    onTestFinished(() => vi.unstubAllEnvs());
    return store;
  }

  test.each(Object.keys(surface))('none of the %s is lost', (kind) => {
    const promised = recorded('surface.json')[kind];
    expect(promised).not.toEqual([]);
    expect(promised.filter((line) => !surface[kind].includes(line))).toEqual([]);
  });

  test('each exported value loads', async () => {
    for (const line of recorded('surface.json').exports) {
      const [entry, name] = line.split(': ');
      if (!name.startsWith('type ')) expect((await import(entry))[name], line).toBeDefined();
    }
  });

  test.each(readdirSync(at('pipelines')))('the experiment file %s is read', async (name) => {
    expect((await readExperiment(at('pipelines', name, 'experiment.yaml'))).version).toBe(1);
  });

  test('a manifest finds every layer in the store', async () => {
    copyOfStore();
    const manifest = recorded('run/stages/tiny-bert/embeddings.json');
    const sizes = manifest.parts[0].lengths.map((length) => length * manifest.model.width);
    for (const layer of [0, 1, 2])
      expect((await loadLayer(manifest, layer)).map(({ length }) => length)).toEqual(sizes);
  });

  test('a run takes all its embeddings from that store, and gives the same scores', async () => {
    const [store, out] = [copyOfStore(), scratchFolder()];
    const { train, dev, test: held } = recorded('run/stages/trees.json');
    for (const { latex, heads } of [...train, ...dev, ...held]) recordedHeads.set(latex, heads);
    onTestFinished(() => recordedHeads.clear());
    await runExperiment(experiment, { base: at(), out, threads: 1 });
    expect(filesIn(store, /layer-/)).toEqual(filesIn(at('store'), /layer-/));
    const [before, after] = await Promise.all(
      [at('run'), out].map((folder) => readResults(join(folder, 'results.json'))),
    );
    // A ranker that is trained anew has today's signals, and may only gain. A stored one is checked below.
    const mapOf = ({ premises }) =>
      premises.models.find(({ model }) => model === 'ranker').ranking.test.all.map.value;
    expect(mapOf(after)).toBeGreaterThanOrEqual(mapOf(before));
    for (const { premises } of [before, after])
      premises.models = premises.models.filter(({ model }) => model !== 'ranker');
    // The release's distances lost digits to these vectors' offset, which moves one edge of 140.
    const { changes, failed } = compareResults(before, after, { tolerance: 0.01 });
    expect([failed, compareResults(before, after, { significant: true }).failed]).toEqual([
      false,
      false,
    ]);
    expect(changes.length).toBeGreaterThan(10);
    expect(changes.filter(({ verdict }) => verdict !== 'within')).toEqual([]);
    const { controls, extraProbes } = recorded('run/results.json').probing.models[0];
    expect(after.probing.models[0]).toMatchObject(
      about(withSoundIntervals({ controls, extraProbes })),
    );
    expect(filesIn(out, /^(probes|models)|^[^/]*\.csv$/)).toEqual(
      expect.arrayContaining(filesIn(at('run'), /^(probes|models)|^[^/]*\.csv$/)),
    );
  });

  test('the probes open, and read the same tree', async () => {
    const probes = filesIn(at('run/probes'), /\.safetensors$/);
    expect(probes).toHaveLength(10);
    for (const path of probes) expect((await readProbe(at('run/probes', path))).rank).toBe(4);
    const { layer, tokens, distances } = recorded('answers.json').tree;
    const reader = await openTreeReader(at('run'));
    const heads = tokens.map(({ predicted }) => predicted);
    expect(reader.layer).toBe(layer);
    expect(await reader.read(tokenTree(operatorTree(formula)))).toMatchObject(
      about({ heads, distances }),
    );
  });

  test('the premise index gives the same suggestions', async () => {
    const index = await readIndex(at('index'));
    expect(conjectures.map((text) => suggestPremises(index, text, 10))).toMatchObject(
      about(recorded('answers.json').suggestions),
    );
  });

  test('the STAR model gives the same scores', async () => {
    const stored = await readParameters(
      at('run/models/star/random-1.safetensors'),
      pairModelFormat,
    );
    const { tokens } = recorded('run/stages/premises/tokens.json');
    const { train, test: pairs } = recorded('run/stages/premises/pairs-random-1.json');
    const scorer = await siameseModel('star', { tokens, train }, stored.about.training).scorer();
    onTestFinished(() => scorer.release());
    expect(await scorer.score(stored.values, pairs)).toEqual(
      about(recorded('run/stages/premises/star/scores-random-1.json').scores.test),
    );
  });

  test('results.json gives a report with the same tables', async () => {
    const out = scratchFolder();
    await writeReport(out, await readResults(at('run/results.json')));
    const tables = filesIn(at('run'), /^[^/]*\.csv$/);
    expect(tables).toEqual(expect.arrayContaining(['controls.csv', 'extra-probes.csv']));
    // The release wrote a table with no rows as an empty file, which now has its header.
    for (const name of tables.filter((name) => readFileSync(at('run', name)).length > 0))
      expect(readFileSync(join(out, name), 'utf8')).toBe(readFileSync(at('run', name), 'utf8'));
    const page = readFileSync(join(out, 'report.html'), 'utf8');
    for (const words of ['same model, untrained', 'selectivity', 'parser loss', 'rank 2'])
      expect(page).toContain(words);
  });
});
