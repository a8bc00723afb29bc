import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '@mathlens/core/files';
import { mathSpans, parse } from '@mathlens/latex';
import { describe, expect, it } from 'vitest';
import { fixture, scratchFolder } from '../../../test/scratch.ts';
import { readLibrary, sampleLibraryPath } from '../src/library/library.ts';

function saved(files) {
  const folder = scratchFolder();
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  return folder;
}

const statements = [
  { id: '1', text: 'Über $x$' },
  { id: 'b', text: 'Two, more' },
  { id: 'c', text: 'Three' },
];
const records = statements.map((statement, at) =>
  at === 2 ? { ...statement, premises: ['b', 1, 'b', 'c'] } : statement,
);
const table = (cell) => `id,text,premises\n1,Über $x$,\nb,"Two, more",\nc,Three,${cell}\n`;
const lines = records.map((record) => JSON.stringify(record)).join('\n');

it.each([
  ['JSON Lines', 'a.jsonl', lines],
  ['JSON Lines named .json', 'a.json', lines],
  ['a JSON list', 'a.json', JSON.stringify(records, null, 2)],
  ['a JSON list named .jsonl', 'a.jsonl', JSON.stringify(records, null, 2)],
  ['an id that became a decimal', 'a.csv', table('1.0; b')],
  ['semicolons in a cell', 'a.csv', table('1; b')],
  ['commas in a cell', 'a.csv', table('"1, b"')],
  ['spaces in a cell', 'a.csv', table('1 b')],
  ['a Python list in a cell', 'a.csv', table(`"[1, 'b']"`)],
  ['UTF-16', 'a.csv', Buffer.from(`\uFEFF${table('1|b')}`, 'utf16le')],
  [
    'a spreadsheet’s export',
    'a.csv',
    Buffer.from(
      'My lemmas;;\r\n\r\nID;Text;Premises\r\n1;Über $x$;\r\n;;\r\nb;Two, more;\r\nc; Three ;"1;b"\r\n',
      'latin1',
    ),
  ],
])('reads %s', async (_, name, content) => {
  expect(await readLibrary([saved({ [name]: content })])).toMatchObject({
    statements,
    citations: [[], [], [0, 1]],
  });
});

it('reads a workbook, also in a folder, and names the sheet and row of a fault', async () => {
  const book = readFileSync(fixture('readers/lemmas.xlsx'));
  const faults = [];
  const { statements: read } = await readLibrary([saved({ 'a.xlsx': book })], {
    onFault: (message) => faults.push(message),
  });
  expect(read.map(({ id }) => id)).toEqual(['1.1', '2', 'four']);
  expect(faults).toEqual([expect.stringContaining('a.xlsx, sheet "Lemmas", row 8: the "text"')]);
});

it('keeps ids that hold commas and spaces whole', async () => {
  const folder = saved({
    'a.csv': 'id,text,premises\n"Thm 1, a",A,\nThm 2,B,"Thm 1, a"\nx,C,"Thm 1, a; Thm 2"\n',
  });
  expect((await readLibrary([folder])).citations).toEqual([[], [0], [0, 1]]);
});

it('passes over an index in the library’s folder', async () => {
  const index = '{"format": "mathlens-premise-index", "version": 1}';
  const library = await readLibrary([saved({ 'a.jsonl': lines, 'index.json': index })]);
  expect(library.statements).toMatchObject(statements);
});

it('reads TextGraphs, whose ids differ only past the digits of a double', async () => {
  const [a, b, c] = [1, 2, 3].map((last) => `${'9'.repeat(38)}${last}`);
  const folder = saved({
    'knowledge_base.json': `{"${a}": "A", "${b}": "B", "${c}": "C"}`,
    'train_set.json': `{"${c}": {"text": "C", "premises": [${b}]}, "7": {"text": "D", "premises": [${a}, ${c}]}}`,
  });
  const library = await readLibrary([folder]);
  expect(library.statements.map(({ id }) => id)).toEqual([a, b, c, '7']);
  expect(library.citations).toEqual([[], [], [1], [0, 2]]);
});

describe('a fault is named with its file and line', () => {
  const first = 'id,text,premises\na,"One,\non two lines",\n';
  it.each([
    ['a.csv', `${first}a,Two,`, /a\.csv, line 4: the id "a" is already used on line 2/],
    ['a.csv', `${first}b,Two,a; z`, /a\.csv, line 4: "b" lists the premise "z"/],
    ['a.csv', `${first}b, ,`, /a\.csv, line 4: the "text" of "b" is empty/],
    ['a.csv', `${first}b,If $x = 1,`, /a\.csv, line 4: .*unclosed \$ .*"\$x = 1"/],
    ['a.csv', `${first},Two,`, /a\.csv, line 4: the statement has no "id"/],
    ['a.csv', 'id,text,premise\na,One,', /line 2: "premise" is not read/],
    ['a.csv', 'id,text\n', /holds no statement/],
    ['a.jsonl', '\n{"id": "a", "text": ["x"]}', /a\.jsonl, line 2: "text" holds \["x"\]/],
    ['a.jsonl', String.raw`{"id": "a", "text": "$\frac12$"}`, /line 1: .*\\frac was meant/],
    [
      'a.json',
      '{\n"a": "One",\n"a": "One"}',
      /a\.json, line 3: the id "a" is already used on line 2/,
    ],
    ['a.json', '{\n"a": "One",\n"b": {"text": "Two", "premises": [5]}}', /line 3: .*premise "5"/],
    ['a.json', '{\n"a": "One"\n"b": "Two"}', /a\.json, line 3: not valid JSON/],
    ['a.json', '[\n3]', /a\.json, line 2: not a statement/],
    ['a.txt', 'Nothing', /holds no \.jsonl/],
  ])('%s: %j', async (name, content, message) => {
    const error = await readLibrary([saved({ [name]: content })]).catch((error) => error);
    expect(error.name).toBe('InputError');
    expect(error.message).toMatch(message);
  });

  it('or reported and passed over, on request', async () => {
    const faults = [];
    const folder = saved({ 'a.csv': `${first}b,,\nc,$x,a b\n` });
    const library = await readLibrary([folder], { onFault: (fault) => faults.push(fault) });
    expect(library.citations).toEqual([[], [0]]);
    expect(faults.map((fault) => /line (\d)/.exec(fault)[1])).toEqual(['4', '5', '5']);
  });
});

it('the built-in library matches its manifest, parses, and has no circular proof', async () => {
  const manifest = JSON.parse(readFileSync(join(sampleLibraryPath, '../manifest.json'), 'utf8'));
  expect(manifest.files[0].sha256).toBe(sha256(readFileSync(sampleLibraryPath)));
  const { statements, citations } = await readLibrary([sampleLibraryPath]);
  expect(manifest.description).toMatch(
    new RegExp(`^${statements.length} .* ${citations.flat().length} citations`),
  );
  for (const { text } of statements) for (const { latex } of mathSpans(text)) parse(latex);
  const proved = new Set();
  for (let before = -1; proved.size > before;) {
    before = proved.size;
    citations.forEach(
      (premises, at) => premises.every((premise) => proved.has(premise)) && proved.add(at),
    );
  }
  expect(proved.size).toBe(statements.length);
});
