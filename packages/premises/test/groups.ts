// A short model-written chapter on groups, as LaTeX files and as an index.
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { writeFileSync } from 'node:fs';
import { scratchFolder } from '../../../test/scratch.ts';
import { readLibrary } from '../src/data.ts';
import { trainIndex } from '../src/finder.ts';

const { raw } = String;

export const statements = {
  'def:group': raw`A \emph{group} is a set with an associative product, a unit and inverses.`,
  'def:subgroup': raw`A \emph{subgroup} is a subset that is closed under products and inverses.`,
  'def:abelian': raw`A group is \emph{abelian} if $a b = b a$ for all its elements.`,
  'lem:kernel': raw`The kernel $\ker f$ of a homomorphism $f : G \to H$ is a normal subgroup.`,
  'thm:lagrange': raw`Let $H$ be a subgroup of a finite group $G$. Then $\ord{H}$ divides $\ord{G}$.`,
  'cor:prime': raw`A group $G$ with $\ord{G}$ prime is cyclic.`,
  'lem:hom': raw`For an abelian group $A$, the set $\Hom(G, A)$ is an abelian group.`,
};
const titles = { 'lem:hom': raw`[Sums in $\Hom$]` };
const proofs = {
  'lem:kernel': 'def:subgroup',
  'thm:lagrange': 'def:subgroup',
  'cor:prime': 'thm:lagrange',
  'lem:hom': 'def:abelian',
};

export const lemma = (id, text) =>
  raw`\begin{lemma}${titles[id] ?? ''}\label{${id}}
${text}
\end{lemma}
${proofs[id] ? raw`\begin{proof}By \ref{${proofs[id]}}.\end{proof}` : ''}
`;

/** Writes `main.tex`, which reads `groups.tex`. */
export async function groupsIndex(folder = scratchFolder(afterAll), root = 'main.tex') {
  const main = raw`\documentclass{book}
\newtheorem{lemma}{Lemma}
\DeclareMathOperator{\Hom}{Hom}
\newcommand{\ord}[1]{|#1|}
\begin{document}
\chapter{Groups}
\input{groups}
\end{document}
`;
  writeFileSync(join(folder, 'main.tex'), main);
  const lemmas = Object.entries(statements).map(([id, text]) => lemma(id, text));
  writeFileSync(join(folder, 'groups.tex'), lemmas.join(''));
  return trainIndex(await readLibrary([join(folder, root)]));
}
