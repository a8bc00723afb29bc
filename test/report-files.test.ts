import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkOverwrite } from '@mathlens/core/overwriting';
import { runExperiment } from '@mathlens/experiment';
import { readResults, writeReport } from '@mathlens/report';
import { parseHTML } from 'linkedom';
import Papa from 'papaparse';
import { afterAll, expect, test } from 'vitest';
import { parse } from 'yaml';
import { awkward, awkwardRun } from './awkward-run.ts';
import { fixture, folderWith, scratchFolder } from './scratch.ts';

const folder = scratchFolder(afterAll);
const out = await awkwardRun(folder);
const read = (path) => readFileSync(join(out, path), 'utf8');
const filesOf = (kind, extension) =>
  readdirSync(join(out, kind))
    .filter((name) => name.endsWith(extension))
    .map((name) => `${kind}/${name}`);
const { document } = parseHTML(read('report.html'));
const results = await readResults(join(out, 'results.json'));

test('each figure of the page is also SVG, PDF and LaTeX, and each table CSV, Markdown and LaTeX', () => {
  const named = [...document.querySelectorAll('figcaption .file')].map((one) => one.textContent);
  expect(named).toHaveLength(document.querySelectorAll('table, figure[id]').length);
  expect(named).toEqual(
    expect.arrayContaining(['figures/layers.svg, .pdf, .tex', 'tables/ranking']),
  );
  const files = named.flatMap((name) => {
    const kinds = name.startsWith('figures') ? ['svg', 'pdf', 'tex'] : ['csv', 'md', 'tex'];
    return kinds.map((kind) => `${name.split('.')[0]}.${kind}`);
  });
  expect(files.filter((file) => !existsSync(join(out, file)))).toEqual([]);
});

test("a PDF has a column's width, and its fonts inside it", () => {
  for (const file of filesOf('figures', '.pdf'))
    expect(read(file)).toMatch(/^(?=[^]*\/MediaBox \[0 0 234 )(?=[^]*\/FontFile2)%PDF/);
});

test('a caption names its data, and says what UUAS is', () => {
  for (const file of [...filesOf('figures', '.tex'), ...filesOf('tables', '.tex')]) {
    expect(read(file), file).toMatch(/User-supplied|library\.jsonl/);
    if (read(file).includes('UUAS')) expect(read(file), file).toContain('UUAS is the share');
  }
});

const recordsOf = (file) =>
  Papa.parse(read(file), { header: true, dynamicTyping: true, skipEmptyLines: true }).data;

test("formulas.csv has a row for each test formula, and they add up to the model's scores", () => {
  const { models, chain, sample } = results.probing;
  const rows = recordsOf('formulas.csv').filter(({ model }) => model === 'second');
  const total = (part) => rows.reduce((sum, row) => sum + part(row), 0);
  const pooled = (column) => total((row) => row[column] * row.edges) / total((row) => row.edges);
  const twin = models[1].controls.against.find(({ name }) => name === 'untrained');
  expect(rows).toHaveLength(sample.sizes.test);
  expect(['uuas', 'chain_uuas', 'untrained_uuas'].map(pooled)).toEqual(
    [models[1].best.uuas.mean, chain.test.uuas, twin.scores.uuas.value].map((value) =>
      expect.closeTo(value, 10),
    ),
  );
});

test("the tables' figures are numbers, with a column for each end of an interval", () => {
  const chain = recordsOf('tables/controls-second.csv')[1];
  const { value, low, high } = results.probing.models[1].controls.against[0].margin.uuas;
  expect(['', ' low', ' high'].map((end) => chain[`UUAS margin${end}`])).toEqual(
    [value, low, high].map((exact) => expect.closeTo(exact, 3)),
  );
  for (const file of filesOf('tables', '.csv')) expect(read(file)).not.toMatch(/'[-+]\d|±|\d\]/);
});

test("selectivity stands beside the twin's", () => {
  const [, row] = recordsOf('selectivity.csv');
  const { against } = results.probing.models[1].controls;
  const [twin, task] = ['untrained', 'controlTask'].map((name) =>
    against.find((control) => control.name === name),
  );
  expect(row.untrained_selectivity_uuas).toBeCloseTo(
    twin.scores.uuas.value - task.untrained.scores.uuas.value,
    10,
  );
  expect(task.untrained.scores.dspr.value).not.toBe(task.scores.dspr.value);
});

test('each layer of the explorer holds the same formulas', () => {
  for (const byLayer of results.probing.explorer.readings)
    expect(Object.keys(byLayer[0])).toEqual(Object.keys(byLayer[2]));
});

test('awkward text stays text in the page and its drawings', () => {
  expect(document.querySelector('h1').textContent).toBe(awkward);
  const scripts = [...document.querySelectorAll('script')];
  expect(scripts.map(({ type }) => type)).toEqual(['application/json', 'module']);
  expect(JSON.parse(scripts[0].textContent).models[0].name).toBe(awkward);
  for (const file of filesOf('figures', '.svg')) expect(read(file)).not.toMatch(/<script|& /);
  const texts = parseHTML(read('figures/layers.svg')).document.querySelectorAll('text');
  expect(texts.map(({ textContent }) => textContent)).toContain(awkward);
});

test('awkward text stays text in CSV, Markdown and LaTeX', () => {
  const cells = [...filesOf('tables', '.csv'), ...filesOf('.', '.csv')].flatMap((file) =>
    Papa.parse(read(file)).data.flat(),
  );
  expect(cells).toContain(`'${awkward}`);
  expect(cells.filter((cell) => /^[-+=@]/.test(cell) && Number.isNaN(Number(cell)))).toEqual([]);
  expect(read('tables/best-layers.md')).toContain(
    String.raw`| =cmd\|\<script\>alert(1)\</script\> \& a\_b %\#{"\$\\ | `,
  );
  expect(read('tables/best-layers.tex')).toContain(
    String.raw`=cmd\textbar{}\textless{}script\textgreater{}alert(1)\textless{}/script\textgreater{} \& a\_b \%\#\{"\$\textbackslash{} & `,
  );
});

test('the examples agree with the library, and the explorer with the scores', () => {
  const cited = new Map(
    readFileSync(join(folder, 'library.jsonl'), 'utf8')
      .split('\n')
      .map((line) => JSON.parse(line))
      .map(({ id, premises }) => [id, premises]),
  );
  const { examples } = results.premises.models[0];
  expect(examples).toHaveLength(5);
  for (const { conjecture, suggestions } of examples)
    expect(suggestions.map(({ hit }) => hit)).toEqual(
      suggestions.map(({ id }) => cited.get(conjecture.id).includes(id)),
    );

  // The test set is so small that the explorer holds all of it.
  const { explorer, models, sample } = results.probing;
  expect(explorer.common).toHaveLength(sample.sizes.test);
  const edges = (heads) =>
    heads.flatMap((head, at) => (head ? [String([head, at + 1].sort())] : []));
  const found = explorer.common.flatMap((formula) => {
    const { heads } = explorer.formulas[formula];
    const predicted = [...Buffer.from(explorer.readings[1][2][formula], 'base64')];
    return edges(predicted.slice(0, heads.length)).map((edge) => edges(heads).includes(edge));
  });
  expect(found.filter(Boolean).length / found.length).toBeCloseTo(
    models[1].layers[1].runs[0].test.uuas,
    10,
  );
});

test('the experiment that the page prints repeats the run', async () => {
  const paths = ['formulas.txt', fixture('tiny-bert'), fixture('tiny-roberta'), 'library.jsonl'];
  const printed = [...document.querySelectorAll('#run pre')].at(-1).textContent;
  const again = scratchFolder();
  await runExperiment(parse(printed.replaceAll('./PATH', () => JSON.stringify(paths.shift()))), {
    base: folder,
    out: again,
    threads: 1,
  });
  expect(await readResults(join(again, 'results.json'))).toEqual(results);
});

test("a user's file stops a run before any work, unless it is forced", async () => {
  const experiment = { version: 1, premises: { library: 'library.jsonl', models: ['bm25'] } };
  const options = { base: folder, out: folderWith({ 'report.html': '<p>Mine</p>' }) };
  await expect(runExperiment(experiment, options)).rejects.toThrow('report.html would be replaced');
  expect(readdirSync(options.out)).toEqual(['report.html']);
  await runExperiment(experiment, { ...options, force: true });
  expect(readFileSync(join(options.out, 'report.html'), 'utf8')).not.toContain('Mine');
});

test('each file of a run is known as its own, and the page even without the list', () => {
  const paths = readdirSync(out, { recursive: true }).map((path) => join(out, path));
  expect(() => checkOverwrite(paths)).not.toThrow();
  const copy = folderWith({ 'report.html': read('report.html') });
  expect(() => checkOverwrite([join(copy, 'report.html')])).not.toThrow();
  expect(read('figures/README.mathlens.txt')).toContain('Keep no files of your own');
});

test("a later report removes its own outdated files, and none of the user's", async () => {
  const other = scratchFolder();
  await writeReport(other, results);
  writeFileSync(join(other, 'tables/mine.tex'), '');
  await writeReport(other, { ...results, premises: undefined });
  const has = (name) => existsSync(join(other, 'tables', name));
  expect(['mine.tex', 'best-layers.tex', 'f1.tex'].map(has)).toEqual([true, true, false]);
});
