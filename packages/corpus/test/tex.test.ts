import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import { describe, expect, it } from 'vitest';
import { fingerprintPaths } from '../src/documents/fingerprint.ts';
import { readDistinctFormulas, readFormulas, readOperatorTrees } from '../src/reading.ts';
import { sampleCorpus } from '../src/sampling/sampling.ts';
import { collect, fileWith, folderWith } from './scratch.ts';

const { raw } = String;
const document = (body, preamble = '') =>
  `\\documentclass{article}\n${preamble}\n\\begin{document}\n${body}\n\\end{document}`;
const paper = {
  'a-chapter.tex': raw`% !TEX root = main.tex
    So $a\is b$. \[\input{sum}\]`,
  'main.tex': document(raw`$x$ \include{z/last}\input{a-chapter}`, raw`\usepackage{notation}`),
  'notation.sty': raw`\newcommand{\is}{=}`,
  'sum.tex': '1+2',
  'z/last.tex': raw`$c\is d$`,
};
const tokensOf = async (paths, options = {}) =>
  (await readOperatorTrees(paths, options)).trees.map(({ tokens }) =>
    tokens.map(({ text }) => text).join(''),
  );

describe('a paper of several files', () => {
  const named = (...names) => {
    const folder = folderWith(paper);
    return names.map((name) => join(folder, name));
  };
  const packed = Object.entries(paper).map(([name, text]) => [name, Buffer.from(text)]);

  it.each([
    ['its root', () => named('main.tex')],
    ['its folder', () => named('.')],
    ['its files', () => named('a-chapter.tex', 'main.tex', 'sum.tex')],
    ['an archive', () => [fileWith('paper.zip', zipSync(Object.fromEntries(packed)))]],
    ['two roots', () => [folderWith({ ...paper, 'web.tex': document(raw`\input{z/last}`) })]],
  ])('is read once, in order and with its macros, from %s', async (_, paths) => {
    expect(await tokensOf(paths())).toEqual(['x', 'c=d', 'a=b', '1+2']);
  });

  it('gives its macros to a chapter that names it, and serves as a macros file', async () => {
    expect(await tokensOf(named('a-chapter.tex'))).toEqual(['a=b', '1+2']);
    const [macros, last] = named('main.tex', 'z/last.tex');
    expect(await tokensOf([last], { macros })).toEqual(['c=d']);
  });

  it('has a fingerprint that follows what it includes, wherever it lies', async () => {
    const own = folderWith({ ...paper, 'inner/main.tex': raw`\input{../sum}\input{../new}` });
    const prints = () =>
      Promise.all(['main.tex', 'inner'].map((name) => fingerprintPaths([join(own, name)])));
    const changesWith = async (name) => {
      const before = await prints();
      writeFileSync(join(own, name), '$y$');
      return (await prints()).map((print, at) => print !== before[at]);
    };
    expect(await changesWith('unused.tex')).toEqual([false, false]);
    expect(await changesWith('notation.sty')).toEqual([true, false]);
    expect(await changesWith('sum.tex')).toEqual([true, true]);
    expect(await changesWith('new.tex')).toEqual([false, true]);
    expect(await fingerprintPaths(named('main.tex'))).toBe(
      await fingerprintPaths(named('main.tex')),
    );
  });
});

it.each([
  [raw`\begin{IEEEeqnarray}{c}u=3\IEEEyesnumber\end{IEEEeqnarray}`, 'u=3'],
  [
    raw`\begin{IEEEeqnarray*}[x]{rCl}u&=&3\end{IEEEeqnarray*}`,
    raw`\begin{eqnarray*}u&=&3\end{eqnarray*}`,
  ],
  [raw`\begin{dmath*}[compact]u=3\end{dmath*}`, 'u=3'],
  [raw`\begin{numcases}{u=}3\end{numcases}`, raw`u=\begin{cases}3\end{cases}`],
  [raw`\newcommand{\disp}[1]{\[#1\]}\disp{u=3}`, 'u=3'],
  [raw`\newcommand{\m}[2][u]{$#1=#2$}\m3`, 'u=3'],
  [raw`\def\eq#1\qe{\begin{equation}#1\end{equation}}\eq u=3\qe`, 'u=3'],
  [raw`\newenvironment{shown}{\equation}{\endequation}\begin{shown}u=3\end{shown}`, 'u=3'],
  [raw`\NewEnviron{shown}{\[\BODY\]}\begin{shown}u=3\end{shown}`, 'u=3'],
])('finds the formula in %s', async (body, formula) => {
  expect(await collect(readFormulas([fileWith('a.tex', document(body))]))).toEqual([formula]);
});

it('tells of a missing file and a cycle, and reads on', async () => {
  const folder = folderWith({
    'a.tex': '$a$\n\\input{gone}\\input{b}',
    'b.tex': '$b$\\input{a}',
  });
  const notices = [];
  const onNotice = (notice) => notices.push(notice);
  expect(await collect(readFormulas([folder], { onNotice }))).toEqual(['a', 'b']);
  expect(notices).toEqual([
    expect.stringMatching(/a\.tex, line 2: \\input names "gone"/),
    expect.stringMatching(/b\.tex, line 1: the files include each other/),
  ]);
});

it('writes out macros on request, so that each line parses as it did in its document', async () => {
  const body = raw`$a\op b$ \renewcommand\op{<} $a\op b$ $\hat\v\oldle\prd{c}$`;
  const preamble = raw`\def\op{+}\def\v{xy}\let\oldle\le \def\prd{\@ifnextchar(ab}`;
  const paths = [fileWith('a.tex', document(body, preamble))];
  const lines = (await collect(readDistinctFormulas(paths, { expand: true }))).flat();
  expect(lines).toEqual(['a+ b', 'a< b', raw`\hat{xy}\le \prd{c}`]);
  expect(await tokensOf([fileWith('a.txt', lines.join('\n'))])).toEqual(await tokensOf(paths));
  expect((await collect(readDistinctFormulas(paths))).flat()[0]).toBe(raw`a\op b`);
});

it('takes the preset proofwiki in place of a macros file', async () => {
  const lines = Array.from({ length: 30 }, (_, at) => raw`\map f {${at}}`);
  const paths = [fileWith('a.txt', lines.join('\n'))];
  expect((await tokensOf(paths, { macros: 'proofwiki' }))[0]).toBe(raw`f\left(0\right)`);
  const sizes = { train: 5, dev: 2, test: 2 };
  const { counts, macros } = await sampleCorpus({ paths, macros: 'proofwiki' }, { sizes });
  expect([counts.usable, macros]).toEqual([30, expect.stringContaining('\\map')]);
});
