import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readResults } from '@mathlens/report/results';
import { globSync } from 'tinyglobby';
import { describe, expect, test } from 'vitest';
import { inTurns, printTable } from './bench/measure.ts';
import { recorded } from './bench/recording.ts';
import { madeUpResults } from './bench/report-results.ts';
import { recordedResults } from './records/experiment-record.ts';
import { noRecord } from './records/markers.ts';
import { timingOf } from './records/nx-run.ts';
import { docsFromRecords, staleFiles } from './records/pages.ts';
import { checkout, currentSource, isInHistory } from './records/provenance.ts';
import { quotations, readRecord, writeRecord } from './records/record.ts';
import { fixture, folderWith } from './scratch.ts';

const source = { commit: 'abcdef1'.padEnd(40, '0'), dirty: false };
const run = {
  command: 'npx mathlens start tiny',
  ...source,
  date: '2026-01-02T03:04:05.000Z',
  seconds: 600,
  machine: { processor: 'Z80', cores: 2, gigabytes: 1, system: 'linux x64', node: '20.19.0' },
};
const released = () => readResults(fixture('releases/5d8d6a4/run/results.json'));
const block = (marker, body = '') => `<!-- record ${marker} -->\n${body}<!-- end -->\n`;
const rowsOf = (page) =>
  page
    .split('\n')
    .filter((line) => /^\| [^-]/.test(line))
    .map((line) =>
      line
        .slice(1, -1)
        .split(/(?<!\\)\|/)
        .map((cell) => cell.trim()),
    );

/** Makes a page from the record `tiny` of these results. */
async function shown(results, ...views) {
  const root = folderWith({ 'docs/a.md': views.map((view) => block(`tiny: ${view}`)).join('\n') });
  await writeRecord(root, 'tiny', { run, results: recordedResults(results) });
  const { files } = await docsFromRecords(root);
  return { files, page: files.get('docs/a.md'), rows: rowsOf(files.get('docs/a.md')) };
}

const made = async (page) =>
  (await docsFromRecords(folderWith({ 'README.md': page }))).files.get('README.md');

test('the docs agree with the records, and mark what has none: if not, "npm run docs"', async () => {
  expect(await staleFiles(checkout, await docsFromRecords(checkout))).toEqual([]);
  for (const file of globSync('**/*.json', { cwd: join(checkout, 'records') }))
    expect(quotations(await readRecord(checkout, file.replace(/\.json$/, '')))).toEqual([]);
});

describe('a page', () => {
  const table = '| Model | F1 |\n| --- | --- |\n| a | **0.5** |\n';

  test('marks a measured table or a figure without a record, once', async () => {
    for (const exhibit of [table, '![A plot](a.svg)\n']) {
      const marked = `${exhibit}\n${noRecord}\n`;
      expect(await made(exhibit)).toBe(marked);
      expect(await made(marked)).toBe(marked);
      expect(await made(block('absent: f1', `\n${exhibit}\n`))).toBe(
        block('absent: f1', `\n${marked}\n`),
      );
    }
  });

  test('leaves words, settings and examples alone', async () => {
    const words = table.replace('**0.5**', 'high');
    const example = `\`\`\`md\n${table}\n<!-- record a: b -->\n\`\`\`\n`;
    for (const page of [words, `<!-- not measured -->\n\n${table}`, example])
      expect(await made(page)).toBe(page);
  });

  test.each([
    ['Text\n\n<!-- record a: f1 -->\n', 'README.md:3: A block opens'],
    ['<!-- record a f1 -->\n<!-- end -->\n', 'README.md:1: A block opens'],
    [block('a: f2'), 'README.md:1: There is no view "f2"'],
  ])('is refused with %j', (page, message) => expect(made(page)).rejects.toThrow(message));
});

test("a benchmark's record has each round and no path, and an edit of its table is noticed", async () => {
  const seconds = [3, 1, 2];
  function part() {
    const contestant = () => ({ seconds: seconds.shift(), megabytes: 9 });
    const [times] = Object.values(inTurns(3, { 'a {"folder":"/tmp/x/y"}': contestant }));
    printTable('Speed', ['Job', 'GFLOP/s'], [['a|b', times.seconds]]);
  }
  const record = await recorded(part, { command: 'bench --against /home/me/b', source, rounds: 3 });
  expect(record.measurements.map(({ of, figures }) => [of, figures.seconds])).toEqual(
    [3, 1, 2].map((time) => ['a {"folder":"PATH"}', time]),
  );
  const root = folderWith({ 'README.md': block('bench/a: tables', `\n${noRecord}\n\n`) });
  await writeRecord(root, 'bench/a', record);
  const page = (await docsFromRecords(root)).files.get('README.md');
  expect(rowsOf(page)).toEqual([
    ['Job', 'GFLOP/s'],
    ['a\\|b', '2'],
  ]);
  expect(page).toMatch(/`bench --against PATH` took .* at commit `abcdef1`\./);
  expect(page).not.toContain(noRecord);
  async function staleWith(text) {
    writeFileSync(join(root, 'README.md'), text);
    return staleFiles(root, await docsFromRecords(root));
  }
  expect(await staleWith(page)).toEqual([]);
  expect(await staleWith(page.replace('| 2 ', '| 1 '))).toEqual(['README.md']);
});

describe("an experiment's record", () => {
  test('keeps the scores and the learning curves, and no formula or statement', async () => {
    const results = await released();
    const kept = recordedResults(results);
    const texts = [
      ...Object.values(results.probing.explorer.formulas).map(({ latex }) => latex),
      ...results.premises.models.flatMap(({ examples = [] }) =>
        examples.flatMap(({ conjecture }) => Object.values(conjecture)),
      ),
    ].filter((text) => text.length > 3);
    const quoted = (within) =>
      texts.filter((text) => JSON.stringify(within).includes(JSON.stringify(text)));
    expect(quoted(results).length).toBeGreaterThan(10);
    expect(quoted(kept)).toEqual([]);
    expect(kept.probing.models).toEqual(results.probing.models);
    const pairs = ({ premises }) => premises.models.map((model) => model.pairs);
    expect(pairs(kept)).toEqual(pairs(results));
  });

  test.each(['\\alpha', '$x$', 'in /home/me/model', 'C:\\1\\model'])(
    'is refused with %s',
    (title) =>
      expect(writeRecord(folderWith(), 'a', { run, results: { title } })).rejects.toThrow(
        'results.title',
      ),
  );

  test('of a later version is refused', async () => {
    const root = folderWith({ 'records/a.json': '{"format":"mathlens-record","version":2}' });
    await expect(readRecord(root, 'a')).rejects.toThrow('version 2');
  });

  test('shows layers beside the published curves, controls and figures', async () => {
    const results = madeUpResults({ names: ['albert/albert-base-v2', 'a_b'], layers: 3, seeds: 1 });
    const [{ model }] = results.probing.models;
    model.id = model.name;
    const views = [
      'layers',
      'controls',
      'best',
      'differences',
      'run',
      'layers-figure',
      'published-figure',
    ];
    const { rows, page, files } = await shown(results, ...views);
    // The made-up UUAS of layer n is 0.5 + rise × sin(2.2 n / 3), and DSpr is 0.1 more.
    expect(rows.slice(0, 4)).toEqual(
      [
        ['Layer', 'albert-base-v2', 'albert-base-v2, as published', 'a_b'],
        ['0', '0.500 / 0.600', '', '0.500 / 0.600'],
        ['1', '0.600 / 0.700', '0.4620 / 0.6192', '0.609 / 0.709'],
        ['2', '**0.649** / **0.749**', '0.4727 / 0.6290', '**0.662** / **0.762**'],
      ].map((row) => row.map((cell) => cell.replace('_', '\\_'))),
    );
    expect(rows.filter((row) => row[1] === 'same model, untrained')).toHaveLength(2);
    expect(page).toContain('took 10 min on 2 cores of Z80');
    expect(page).toContain('](figures/tiny-layers.svg)');
    expect(files.get('docs/figures/tiny-layers.svg')).toContain('a_b, untrained');
    expect(files.get('docs/figures/tiny-published-layers.svg')).toContain('as published');
  });

  test("shows F1, ranking and topics as the report's own files have them", async () => {
    const results = await released();
    const { models, settings } = results.premises;
    const f1 = { value: 0.25, low: 0.2, high: 0.3 };
    models[0].transfers = [
      { train: 'Topology', test: 'Set Theory', trainRows: 9, testRows: 7, f1 },
    ];
    const views = ['f1', 'ranking', 'never-cited', 'topics', 'learning-curves', 'other-probes'];
    const { rows, files } = await shown(results, ...views);
    const csv = readFileSync(fixture('releases/5d8d6a4/run/pairs.csv'), 'utf8');
    const [header, ...lines] = csv
      .trim()
      .split('\n')
      .map((line) => line.split(','));
    const tested = lines.filter(
      ([, setting, split]) => setting === settings[0].name && split === 'test',
    );
    expect(rows.slice(1, 1 + models.length).map((row) => row.slice(0, 2))).toEqual(
      tested.map((line) => [line[0], Number(line[header.indexOf('f1')]).toFixed(3)]),
    );
    expect(rows.filter((row) => row[1] === 'MAP')).toHaveLength(2);
    expect(rows).toContainEqual(['Topology', 'Set Theory', '7', '0.250', '0.673', '0.628']);
    expect(files.get(`docs/figures/tiny-training-${settings[0].name}.svg`)).toContain('Dev F1');
    await expect(shown(results, 'learning-curves random-99')).rejects.toThrow(
      'nothing for this figure',
    );
  });
});

test('a run that is restored from the cache keeps its time, if it had the same tasks', () => {
  const nxRun = (seconds, cacheStatus, ...hashes) => ({
    run: { startTime: new Date(0).toISOString(), endTime: new Date(1000 * seconds).toISOString() },
    tasks: [
      ...hashes.map((hash) => ({ hash, projectName: `a/${hash}`, cacheStatus })),
      { hash: 'noop', projectName: 'a', cacheStatus: 'cache-miss' },
    ],
  });
  const restored = nxRun(3, 'local-cache-hit', 'x', 'y');
  const timeAfter = (...hashes) => timingOf(restored, nxRun(90, 'cache-miss', ...hashes));
  expect(timeAfter('x', 'y')).toMatchObject({ seconds: 90, tasks: { all: 2, cached: 0 } });
  for (const timing of [timeAfter('x', 'z'), timeAfter('x', 'y', 'z'), timingOf(restored)])
    expect(timing).toMatchObject({ seconds: 3, tasks: { all: 2, cached: 2 } });
});

test('a tree is dirty by its code and not by its docs, and an amended commit is lost', () => {
  const root = folderWith({ 'a.ts': '', 'docs/a.md': '', 'records/a.json': '' });
  const identity = [
    '-c',
    'user.name=a',
    '-c',
    'user.email=a@example.org',
    '-c',
    'commit.gpgsign=false',
  ];
  const git = (...args) =>
    execFileSync('git', [...identity, ...args], { cwd: root, stdio: 'pipe' });
  git('init');
  git('add', 'a.ts');
  git('commit', '-m', 'One');
  const { commit, dirty } = currentSource(root);
  expect([dirty, isInHistory(commit, root)]).toEqual([false, true]);
  writeFileSync(join(root, 'a.ts'), 'changed');
  expect(currentSource(root)).toEqual({ commit, dirty: true });
  git('commit', '--amend', '-am', 'Two');
  expect(isInHistory(commit, root)).toBe(false);
});
