import { excerptOf } from '@mathlens/premises/finder';
import { parseHTML } from 'linkedom';
import { expect, test } from 'vitest';
import { proseHtml } from '../src/premises/prose.ts';
import { premiseHtml, statementHtml } from '../src/premises/statements.ts';

const { raw } = String;
const macros = raw`\DeclareMathOperator{\Hom}{Hom} \newcommand{\ent}[2][H]{\mathbb{#1}[#2]}
  \newcommand{\define}[1]{\textbf{#1}} \def\loop{\loop\loop} \def\U{\ensuremath{\mathcal U}\xspace}`;

/** Each formula as the symbols of its MathML, between ⟦ and ⟧. */
function shown({ markup }) {
  const { body } = parseHTML(`<html><body>${markup}</body></html>`).document;
  for (const source of body.querySelectorAll('annotation')) source.remove();
  for (const formula of body.querySelectorAll('.katex-display, :not(.katex-display) > .katex'))
    formula.replaceWith(
      `⟦${formula.querySelector('math').textContent.replace(/[\s\u2061]/g, '')}⟧`,
    );
  return body.innerHTML.replace(/\s+/g, ' ').trim();
}

test.each([
  [raw`$\Hom(A, B)$, $\ent{X}$ and $\ent[I]{X}$`, '⟦Hom(A,B)⟧, ⟦H[X]⟧ and ⟦I[X]⟧'],
  [raw`a \define{type} in \U`, 'a <b>type</b> in ⟦U⟧'],
  [raw`\emph{the $n$-th} and {\it next}`, '<em>the ⟦n⟧-th</em> and <em>next</em>'],
  ["a '''ring''', ''not'' [[Definition:Field|a field]]", 'a <b>ring</b>, <em>not</em> a field'],
  [raw`$f''$ and $g''$, **$\map f x$**`, '⟦f′′⟧ and ⟦g′′⟧, <b>⟦f(x)⟧</b>'],
  [raw`H\"older--Young, 5\%`, 'Hölder–Young, 5%'],
  [raw`\begin{enumerate}\item a\item $b$\end{enumerate}`, '<ol><li> a</li><li> ⟦b⟧</li></ol>'],
  [raw`\begin{align*}a &= b \label{x}\\ &= c\end{align*}`, '⟦a=b=c⟧'],
  [raw`$x \index{unknown} + y$`, '⟦x+y⟧'],
  [raw`$$\xymatrix{A \ar[r]^f & B}$$`, '⟦A⟶fB⟧'],
  [raw`$\undefined + \Hom$`, raw`⟦\undefined+Hom⟧`],
  [raw`$\loop$`, raw`<code>\loop</code>`],
  [raw`<i id="a">\emph{<b>}`, '&lt;i id="a"&gt;<em>&lt;b&gt;</em>'],
])('%s is set as %s', (text, expected) => {
  expect(shown(proseHtml(text, macros))).toBe(expected);
});

test('a title has its macros too', () => {
  const excerpt = excerptOf({ id: 'a', title: raw`Bounds on $\ent{X}$`, text: 'Text' });
  expect(shown(premiseHtml(excerpt, '', macros))).toContain('<strong>Bounds on ⟦H[X]⟧</strong>');
});

test('an excerpt may end inside markup, and one of older results has only pieces', () => {
  const excerpt = excerptOf({ id: 'a', text: raw`A \emph{long $x + y + z$ tail}` }, 17);
  expect(shown(statementHtml(excerpt, macros))).toContain('A <em>long …</em>');
  const { pieces } = excerptOf({ id: 'a', text: raw`In $\R$.` });
  expect(shown(statementHtml({ id: 'a', pieces }, undefined))).toContain('In ⟦R⟧.');
});
