import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { referencesIn } from '../src/library/latex/labels.ts';
import { readLibrary } from '../src/library/library.ts';
import { lemma, paper, proof, read } from './latex-documents.ts';

const { raw } = String;

describe('a folder', () => {
  const xr = raw`\externaldocument[one-]{one}\externaldocument[two-]{two}`;
  const chapters = {
    'one.tex': paper(lemma('x') + lemma('y') + proof(raw`\ref{x} \ref{two-eq}`), xr),
    'two.tex': paper(lemma('x', raw`\begin{equation}\label{eq}\end{equation}`), xr),
    'chapters.tex': '\\hyperref[two-section-phantom]{}\n\\hyperref[one-section-phantom]{}',
  };

  it('of documents has their labels apart, in the order of chapters.tex', async () => {
    const library = await read(chapters);
    expect(library.ids).toEqual(['two-x', 'one-x', 'one-y']);
    expect(library.links['one-y']).toBe('two-x one-x');
    const stored = JSON.parse(JSON.stringify(library));
    expect(referencesIn(stored, raw`\ref{x}`, 0)).toEqual([0]);
    expect(referencesIn(stored, raw`\ref{x} \ref{none}`)).toEqual([1]);
    expect(referencesIn(stored, raw`\cref{two-eq,one-y}`, 3)).toEqual([0, 2]);
  });

  it('of documents with one preamble keeps what each adds to itself', async () => {
    const chapter = (body) => raw`\input{preamble}\begin{document}${body}\end{document}`;
    const { statements } = await read({
      'preamble.tex': raw`\newtheorem{z}{Lemma}\newif\iflong`,
      'a.tex': chapter(raw`\longtrue\newtheorem{y}{Fact}\begin{y}A\end{y}`),
      'b.tex': chapter(raw`\iflong ${lemma('no')}\fi \begin{y}No\end{y}\begin{z}B\end{z}`),
    });
    expect(statements.map(({ text, file, line }) => [text, file, line])).toEqual([
      ['A', 'a.tex', 1],
      ['B', 'b.tex', 2],
    ]);
  });

  it('is read once through its root, and tells of the rest', async () => {
    const root = paper(raw`\input{b}\input{a}`);
    const { ids, passed } = await read({
      'print.tex': root,
      'web.tex': root,
      'a.tex': lemma('a'),
      'b.tex': lemma('b'),
      'old/c.tex': lemma('c'),
      'figure.csv': 'x,y\n1,2',
      'extract.jsonl': '{"id": "z", "text": "Z", "file": "a.tex"}',
    });
    expect(ids).toEqual(['b', 'a']);
    expect(passed).toEqual([
      'root files that repeat another: web.tex',
      'files that no root file includes: old/c.tex',
    ]);
  });

  it('of loose chapters shares their labels and definitions', async () => {
    const { links } = await read({
      '10.tex': raw`\begin{z}\label{b}X\end{z}` + proof(raw`\ref{a}`),
      '2.tex': lemma('a'),
      'preamble.tex': raw`\newtheorem{z}{Lemma}`,
    });
    expect(Object.entries(links)).toEqual([
      ['a', ''],
      ['b', 'a'],
    ]);
  });

  it('of tables is read with its subfolders, macros, order and columns', async () => {
    const library = await read(
      {
        'a.csv': 'id,text,kind,section\na,A,Lemma,Rings',
        'more/b.jsonl': '{"id": "b", "text": "B", "file": "b.tex", "line": 7, "references": ["a"]}',
        'more/figure.csv': 'x,y\n1,2',
        'macros.tex': raw`\def\R{\mathbb R}`,
      },
      { ordered: true, macros: 'macros.tex' },
    );
    expect(library).toMatchObject({
      statements: [
        { id: 'a', kind: 'lemma', section: ['Rings'], file: 'a.csv', line: 2 },
        { id: 'b', file: 'b.tex', line: 7 },
      ],
      references: [[], [0]],
      ordered: true,
      macros: '\\def\\R{\\mathbb R}\n',
    });
    expect(library.passed).toContain('tables with no "id" and "text": more/figure.csv');
  });
});

it('gives an unlabelled statement an id that outlasts edits elsewhere', async () => {
  const bare = raw`\begin{lemma}Some \begin{equation}\label{eq}x\end{equation}\end{lemma}`;
  const [id] = (await read(bare)).ids;
  expect(id).toMatch(/^lemma-[\da-f]{8}$/);
  const other = raw`\begin{lemma}Other\end{lemma}`;
  expect((await read(`${other}\n${bare}${bare}`)).ids.slice(1)).toEqual([id, `${id}-2`]);
});

it('keeps to NaturalProofs’ rules on request', async () => {
  const body = [
    lemma('a', raw`\label{item-a}`.concat('X')) +
      lemma('b') +
      raw`\begin{example}\label{c}X\end{example}`,
    lemma('d') + proof(raw`\ref{item-a} \ref{b} \ref{c}`) + proof(raw`\ref{a}`, '[Second]'),
  ].join('');
  expect((await read(body)).links.d).toBe('a b c');
  expect((await read(body, { preset: 'naturalproofs' })).links).toEqual({ a: '', b: '', d: 'b' });
});

it('reports what it cannot use, with its place, and reads on', async () => {
  const lines = [
    proof('Early.'),
    raw`\section{S}\label{s}\label{s}\input{version}\def\loop{\label{}\loop}` + '\n',
    lemma('a', 'It costs $5.'),
    proof(raw`\ref{s}` + '\n' + raw`\ref{nothing} \begin{center}`),
  ];
  expect((await read(lines.join(''))).passed.toSorted()).toEqual([
    'duplicate labels: a.tex, line 2',
    'missing files: a.tex, line 2',
    'proofs with no statement: a.tex, line 1',
    'references to no label: a.tex, line 5',
    'references to sections, equations and the like: a.tex, line 4',
    'unclosed environments: a.tex, line 5',
    'unclosed formulas, read as prose: a.tex, line 3',
  ]);
  const endless = await read(raw`\def\x{\index{}\x\x}\x` + lemma('a'));
  expect(endless.passed).toEqual(['endless macros: a.tex, line 1']);
});

it.each([
  [raw`\input{gone}`, /b\.tex, line 2: \\input names "gone", and there is no file .*gone\.tex/],
  [raw`\input{a}`, /b\.tex, line 2: the files include each other.*a\.tex → .*b\.tex → .*a\.tex/],
  [raw`\begin{lemma}X` + `\n${lemma('c')}`, /b\.tex, line 2: \\begin\{lemma\} is never closed/],
  [raw`\begin{lemma}X\end{theorem}`, /b\.tex, line 2: .* before \\end\{theorem\} on line 2/],
  [raw`\iffalse`, /b\.tex, line 2: this conditional is never closed/],
  [raw`\begin{comment}`, /b\.tex, line 2: \\begin\{comment\} is never closed/],
])('names the file and line of the fault in %s', async (text, message) => {
  const files = { 'a.tex': paper(lemma('a') + raw`\input{b}`), 'b.tex': `% first\n${text}` };
  await expect(read(files)).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringMatching(message),
  });
  const faults = [];
  expect((await read(files, { onFault: (fault) => faults.push(fault) })).ids[0]).toBe('a');
  expect(faults).toEqual([expect.stringMatching(message)]);
});

it('warns of a duplicate label, as LaTeX does, and loses no statement', async () => {
  const warnings = [];
  const { folder, ids } = await read({
    'a.tex': paper(lemma('a') + raw`\input{b}\input{c}\input{c}`),
    'b.tex': `\n${lemma('a', 'Other.')}`,
    'c.tex': lemma('c'),
  });
  await readLibrary([folder], { onPassedOver: (warning) => warnings.push(warning) });
  expect(ids).toEqual(['a', expect.stringMatching(/^lemma-/), 'c']);
  expect(warnings.filter(({ reason }) => reason === 'duplicate labels')).toEqual([
    {
      reason: 'duplicate labels',
      place: `${join(folder, 'b.tex')}, line 2`,
      detail: `the label "a" is already used in ${join(folder, 'a.tex')}, line 4. Rename one.`,
    },
  ]);
});
