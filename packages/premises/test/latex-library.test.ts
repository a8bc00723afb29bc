import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { withMacrosExpanded } from '../src/library/macros.ts';
import { piecesOf, tokenizeStatement } from '../src/library/tokens.ts';
import { lemma, paper, proof, read } from './latex-documents.ts';

const { raw } = String;

it('keeps each statement’s text, title, kind, headings and place', async () => {
  const library = await read({
    'book.tex': paper(
      raw`\chapter{Rings}\input{parts/one}`,
      raw`\newtheorem{thm}{Theorem}\def\R{\mathbb R}`,
    ),
    'parts/one.tex': [
      raw`\section{Units\label{s}}`,
      lemma('a'),
      raw`\begin{thm}[Krull's {[first]}] % not this`,
      raw`  \label{b}\lean{B}\leanok`,
      raw`  \begin{slogan}Nor this, \ref{s}.\end{slogan}`,
      raw`  In 5\% of $\R$,\index{ring}`,
      raw`  % nor this`,
      raw`  \uses{c}`,
      raw`  as in \ref{a}.`,
      raw`\end{thm}`,
      lemma('c'),
    ].join('\n'),
  });
  expect(library.statements[1]).toEqual({
    id: 'b',
    title: "Krull's {[first]}",
    text: 'In 5\\% of $\\R$,\n  as in \\ref{a}.',
    kind: 'theorem',
    section: ['Rings', 'Units'],
    file: 'parts/one.tex',
    line: 4,
  });
  expect(library).toMatchObject({
    ordered: true,
    citations: [[], [2], []],
    references: [[], [0], []],
    macros: '\\def\\R{\\mathbb R}\n',
    files: ['book.tex', 'parts/one.tex'].map((name) => join(library.folder, name)),
    passed: [],
  });
});

it.each([
  [raw`\newtheorem*{z}{Zorn's Lemma}`, raw`\begin{z}\label{a}X\end{z}`, 'lemma', "Zorn's Lemma"],
  [raw`\spnewtheorem{z}[thm]{Satz}{\bf}{\it}`, raw`\begin{z}\label{a}X\end{z}`, 'theorem'],
  [raw`\declaretheorem[name={Key}]{y,z}`, raw`\begin{z}[name=T,label=a]X\end{z}`, 'key', 'T'],
  [raw`\newtcbtheorem[x]{z}{Lemma}{y}{}`, raw`\begin{z}[red]{T}{a}X\end{z}`, 'lemma', 'T'],
  [raw`\newmdtheoremenv[x]{z}{Fact}`, raw`\begin{z}[T\label{a}]X\end{z}`, 'fact', 'T'],
  ['', raw`\begin{restatable}[T]{lem}{again}\label{a}X\end{restatable}`, 'lemma', 'T'],
  [raw`\def\new#1#2{\newtheorem{#1}{#2}}\new{z}{Axiom}`, raw`\begin{z}\label{a}X\end{z}`, 'axiom'],
  [
    raw`\newenvironment{z}[2]{\begin{cor}[#1]\label{#2}}{\end{cor}}`,
    raw`\begin{z}{T}{a}X\end{z}`,
    'corollary',
    'T',
  ],
  [
    raw`\newenvironment{z}[1]{\par{\bf Lemma (#1).}}{}`,
    raw`\begin{z}{T}\label{a}X\end{z}`,
    'lemma',
    'T',
  ],
  [raw`\def\bl{\begin{lemma}}\def\el{\end{lemma}}`, raw`\bl[T]\label{a}X\el`, 'lemma', 'T'],
  [
    raw`\NewDocumentCommand\lem{O{T}mm}{\begin{lem}[#1]\label{#2}#3\end{lem}}`,
    raw`\lem{a}{X}`,
    'lemma',
    'T',
  ],
  [
    raw`\NewDocumentEnvironment{z}{o}{\IfNoValueTF{#1}{\begin{thm}}{\begin{thm}[#1]}}{\end{thm}}`,
    raw`\begin{z}[T]\label{a}X\end{z}`,
    'theorem',
    'T',
  ],
  [
    raw`\newenvironment{z}[1][]{\ifx&#1&\begin{thm}\else\begin{thm}[#1]\fi}{\end{thm}}`,
    raw`\begin{z}\label{a}X\end{z}`,
    'theorem',
  ],
  [
    raw`\newtheorem{y}{Remarque}\newenvironment{z}{\pushQED{\qed}\y\rm}{\popQED\endy}`,
    raw`\begin{z}\label{a}\ X\end{z}`,
    'remark',
  ],
  [
    raw`\newtcolorbox[auto counter]{z}[2][]{title=Lemma~\thetcbcounter: #2,#1}`,
    raw`\begin{z}[colback=red,label=a]{T}X\end{z}`,
    'lemma',
    'T',
  ],
  [raw`\newtheoremrep{z}{Théorème}`, raw`\begin{zrep}\label{a}X\end{zrep}`, 'theorem'],
  ['', raw`\begin{introthm}\label{a}X\end{introthm}`, 'theorem'],
  ['', raw`\begin{mine}\label{a}X\end{mine}`, 'mine'],
])('finds the statement in %s %s', async (preamble, body, kind, title?) => {
  const { statements } = await read(paper(body, preamble), { environments: ['mine'] });
  expect(statements.map(({ id, text, kind, title }) => [id, text, kind, title])).toEqual([
    ['a', 'X', kind, title],
  ]);
});

it.each([
  raw`\iffalse \ifx ab \else \fi HIDDEN \fi`,
  raw`\iftrue \else HIDDEN \fi`,
  raw`\newif\iflong \longtrue \longfalse \iflong HIDDEN \fi`,
  raw`\newtoggle{t}\toggletrue{t}\iftoggle{t}{}{HIDDEN}`,
  raw`\def\x{}\ifx\x\undefined HIDDEN \fi`,
  raw`\def\full{0}\ifnum\full=1 HIDDEN \fi \ifnum 2>\full \else \end{lemma} \fi`,
  raw`\newcommand{\blind}{1}\if0\blind HIDDEN \fi`,
  '\\if0\nHIDDEN \\fi',
  raw`\expandafter\ifx\csname full\endcsname\relax \else HIDDEN \fi`,
  raw`\def\a{x}\def\b{y}\ifx\a\b HIDDEN \fi`,
  raw`\def\v{short}\ifthenelse{\equal{\v}{long}}{HIDDEN}{}`,
  raw`\newif\iflong \newcommand{\extra}[1]{\iflong #1\fi}\extra{HIDDEN}`,
  raw`\let\plain\emph \renewcommand{\emph}[1]{\plain{#1}\index{#1}}\emph{x}`,
  raw`\mintinline{tex}|\begin{lemma}| \url{a%b}`,
  raw`\begin{comment} HIDDEN \end{comment}`,
  raw`\excludecomment{old}\begin{old} HIDDEN \end{old}`,
  raw`\begin{verbatim} HIDDEN \end{verbatim} \verb|\begin{lemma}|`,
  raw`\newcommand{\ignore}[1]{}\ignore{HIDDEN}`,
  raw`\newcommand{\unused}{HIDDEN}`,
])('sees nothing in %s', async (body) => {
  const hidden = lemma('hidden') + raw`\input{nowhere}`;
  const { ids, passed } = await read(paper(body.replace('HIDDEN', hidden) + lemma('a')) + hidden);
  expect([ids, passed]).toEqual([['a'], []]);
});

it('follows every way of including a file', async () => {
  const { ids, passed, macros } = await read(
    {
      'main.tex': paper(
        raw`\input a \include{b}\input{\dir/c.tex}\import{x/}{d}\subfile{x/f}\input{g}\begin{z}\label{h}X\end{z}`,
        raw`\usepackage{amsmath,mine}\input xy \includeonly{a}\def\dir{x}`,
      ),
      'mine.sty': raw`\newtheorem{z}{Lemma}\def\inner{\@gobble}` + lemma('no'),
      'a.tex': lemma('a'),
      'b.tex': Buffer.from(`\uFEFF${lemma('b')}\r\n`, 'utf16le'),
      'x/c.tex': lemma('c'),
      'x/d.tex': lemma('d') + raw`\subimport{y/}{e}`,
      'x/y/e.tex': lemma('e'),
      'x/f.tex': paper(lemma('f')).replace('{article}', '[../main]{subfiles}') + lemma('no'),
      'g.tex': `${lemma('g')}\\endinput\n${lemma('no')}`,
    },
    { root: 'main.tex' },
  );
  expect([ids.join(''), passed, macros]).toEqual(['abcdefgh', [], '\\def\\dir{x}\n']);
});

it('finds files by a loop, a search path and the folder above', async () => {
  const files = {
    'main.tex': paper(
      raw`\newcommand\lectures[1]{\foreach \n in {1,...,#1}{\input{lecture\n}}}\lectures{3}`,
      raw`\makeatletter\def\input@path{{parts/}}\input{guarded}`,
    ),
    'guarded.tex': raw`\ifvmode\endinput\fi \newtheorem{z}{Lemma}`,
    'parts/lecture1.tex': lemma('a') + raw`\input{parts/more}`,
    'parts/more.tex': lemma('b'),
    'parts/lecture2.tex': raw`\begin{z}\label{c}X\end{z}`,
    'parts/lecture3.tex': lemma('d'),
  };
  expect((await read(files, { root: 'main.tex' })).ids.join('')).toBe('abcd');
  expect((await read(files, { root: 'parts/lecture1.tex' })).ids.join('')).toBe('ab');
});

it('gives a statement within a command’s argument its own line', async () => {
  const preamble = raw`\newtoggle{t}\toggletrue{t}\newcommand\full[1]{\iftoggle{t}{#1}{}}`;
  const { statements } = await read(paper(`\\full{\n${lemma('a')}\n${lemma('b')}}`, preamble));
  expect(statements.map(({ line }) => line)).toEqual([5, 7]);
});

it('lets a blank line be a wrapper’s argument', async () => {
  const { statements } = await read(
    `\\newcommand\\drills[1]{\\section{Drills}}\\drills\n\n${lemma('a')}`,
  );
  expect(statements[0].section).toEqual(['a', 'Drills']);
});

it('takes a label as the statement’s unless a counter stands between', async () => {
  const list = (items) => raw`\begin{enumerate}${items}\end{enumerate}`;
  const { ids } = await read(
    [
      raw`\def\part{one}\newcommand\local[1]{\label{\part:#1}}`,
      raw`\begin{lemma}${list(raw`\label{a}\item X`)}\end{lemma}`,
      raw`\begin{lemma}${list(raw`\item\label{item} X`)}\label{b}\end{lemma}`,
      raw`\begin{lemma}\local{c}X\end{lemma}`,
      lemma('two\n  lines'),
    ].join(''),
  );
  expect(ids).toEqual(['a', 'b', 'one:c', 'two lines']);
  const elegant = raw`\documentclass{elegantbook}\begin{lemma}{T}{a}X\end{lemma}`;
  expect((await read(elegant)).statements).toMatchObject([{ id: 'lem:a', title: 'T', text: 'X' }]);
});

describe('premises', () => {
  const known =
    lemma('a') + proof('') + lemma('b', raw`\[x\label{eq}\]`) + proof('') + lemma('c') + proof('');

  it.each([
    [raw`\ref{a}, \autoref{b} and \ref{d}`, 'a b'],
    [raw`\Cref{c, a}`, 'a c'],
    [raw`\crefrange{a}{c}`, 'a b c'],
    [raw`\hyperref[a]{the lemma} and \eqref{eq}`, 'a b'],
    [raw`\uses{a,%` + '\n c}', 'a c'],
    [raw`\newcommand\thref[1]{\ref{#1}}\newcommand\both[2]{\thref{#1}\thref{#2}}\both ab`, 'a b'],
    [raw`a\\ref{a} % \ref{b}` + '\n', ''],
    [proof(raw`A step, by \ref{a}.`), 'a'],
  ])('in a proof with %s', async (text, premises) => {
    const { links, passed } = await read(known + lemma('d') + proof(text));
    expect([links.d, passed]).toEqual([premises, []]);
  });

  const [uses, theorem] = [
    raw`By \ref{a}.`,
    raw`\begin{theorem}[Main bound]\label{d}X\end{theorem}`,
  ];
  const later = raw`\section{Later}` + lemma('e');
  it.each([
    ['after prose and a remark', raw`Prose. \begin{remark}R\end{remark}` + proof(uses)],
    ['after a lemma with its own', lemma('e') + proof('') + proof(uses)],
    ['that is the second', proof('') + proof(uses, '[Second proof]')],
    ['that names it', later + proof(uses, raw`[Proof of Theorem~\ref{d}]`)],
    ['that names its kind', later + proof(uses, '[Proof of the theorem]')],
    ['that names its title', later + proof(uses, '[Proof of the main bound]')],
    ['with \\proves', later + proof(raw`\proves{d} ${uses}`)],
    ['in a section that names it', raw`${later}\section{Proof of \ref{d}}` + proof(uses)],
    [
      'after a restatement',
      raw`${later}\begin{theorem}[\ref{d}, restated]X\end{theorem}` + proof(uses),
    ],
    [
      'that is handmade',
      raw`${later}\newenvironment{dem}[1]{Proof of #1.}{}\begin{dem}{\ref{d}}${uses}\end{dem}`,
    ],
    ['that names it in its first words', later + proof(raw`{\bf of Theorem~\ref{d}} ${uses}`)],
    ['that names it in brackets', later + proof(raw`(\cref{d}) ${uses}`)],
    ['that is a section', raw`${later}\section{Proof of \ref{d}}${uses}\section{Z}\ref{b}`],
    [
      'that is a section with lemmas',
      raw`\section{Proof of \ref{d}}\subsection{Tools}${lemma('e')}${proof('')}${uses}`,
    ],
    [
      'beside prose in a section that names it',
      raw`\section{Proof of \ref{d}}See \ref{b}.${proof(uses)}`,
    ],
    [
      'that is declared for it',
      raw`${later}\newtheorem*{p}{Proof of \ref{d}}\begin{p}${uses}\end{p}`,
    ],
    [
      'after a repetition under its number',
      raw`${later}\newtheorem*{r@p}{\r@t}\newenvironment{again}[1]{\def\r@t{\ref{#1}}\begin{r@p}}{\end{r@p}}
        \begin{again}{d}X\end{again}${proof(uses)}`,
    ],
    ['in French', raw`\newenvironment{dem}{\emph{D\'emonstration.}}{}\begin{dem}${uses}\end{dem}`],
    [
      'with no environment, later',
      raw`${later}Now.\par\noindent\textbf{Proof of Theorem \ref{d}.} ${uses} $\Box$ \ref{b}`,
    ],
    ['with no environment', raw`\noindent{\bf Proof.} ${uses} \qed And \ref{b}.`],
  ])('of a theorem, in a proof %s', async (_, rest) => {
    const { links } = await read(known + theorem + rest);
    expect(Object.entries(links).filter(([, premises]) => premises)).toEqual([['d', 'a']]);
  });

  it.each([
    ['', 'e'],
    ['We now prove the theorem.', 'd'],
  ])(
    'of an observation or of the theorem before it, with "%s" before the proof',
    async (gap, id) => {
      const observation = raw`\begin{observation}\label{e}Y\end{observation}`;
      const { links } = await read(`${known}${theorem}${observation}\n${gap}\n${proof(uses)}`);
      expect(Object.entries(links).filter(([, premises]) => premises)).toEqual([[id, 'a']]);
    },
  );

  it('of a restatable lemma, and of a claim within a proof', async () => {
    const claim = raw`\begin{claim}\label{e}Y\end{claim}` + proof(raw`\ref{b}`);
    const restatable = raw`\begin{restatable}{lemma}{key}\label{d}X\end{restatable}`;
    const { links } = await read(raw`${restatable}${known}\key*` + proof(raw`${claim} \ref{a}`));
    expect(links).toEqual({ d: 'a b', a: '', b: '', c: '', e: 'b' });
  });
});

describe('with its macros expanded', () => {
  const expand = withMacrosExpanded(raw`
    \def\Hom{\mathop{\mathrm{Hom}}\nolimits} \DeclareMathOperator{\Ext}{Ext} \def\x{\x\x}
    \newcommand{\groupoid}{$\infty$-groupoid} \newcommand{\eqv}[2]{\ensuremath{#1\simeq #2}\xspace}
    \newcommand{\define}[1]{\textbf{#1}} \def\prd#1{\@ifnextchar\bgroup{a}{b}}`);
  const tokens = (text) => tokenizeStatement(text).map(({ text }) => text);

  it.each([
    [raw`$\Hom_R(M,N) \Ext^1$`, raw`$\mathrm{Hom}_R(M,N) \mathrm{Ext}^1$`],
    [raw`$\operatorname{Hom}(M)$`, raw`$\mathrm{Hom}(M)$`],
    [raw`an \groupoid with \eqv{A}{B}`, raw`an $\infty$ groupoid with $A\simeq B$`],
    [raw`\define{a $k$-map}`, 'a $k$ map'],
    [raw`by \cref{some-ring} and \cite[Page 3]{Serre} or \hyperref[x]{this}`, 'by and or this'],
    [raw`\'etale Calder\'{o}n`, 'étale Calderón'],
    [raw`$\prd{a} b$ and $\x$`, raw`$\prd{a} b$ and $\x$`],
  ])('%s reads as %s', (text, plain) => expect(tokens(expand(text))).toEqual(tokens(plain)));

  it('a statement has all its displays as formulas', async () => {
    const displays = raw`\begin{IEEEeqnarray}{c}a\end{IEEEeqnarray} \be b\ee \disp{c}
      \begin{dmath*}[x]d\end{dmath*} \begin{tikzcd}e\end{tikzcd} \begin{wide}f\end{wide}`;
    const preamble = raw`\def\be{\begin{equation}}\def\ee{\end{equation}}\newcommand\disp[1]{\[#1\]}
      \newenvironment{wide}{\csname multline*\endcsname}{\csname endmultline*\endcsname}`;
    const { statements, macros } = await read(paper(lemma('a', displays), preamble));
    const pieces = piecesOf(withMacrosExpanded(macros)(statements[0].text));
    expect(pieces.filter(({ text }) => text.trim()).map(({ kind }) => kind)).toEqual(
      Array(6).fill('math'),
    );
  });

  it('a library with none keeps its texts', () => {
    const text = raw`\'e \cref{a} $\operatorname{Hom}$`;
    expect(withMacrosExpanded(undefined)(text)).toBe(text);
  });
});
