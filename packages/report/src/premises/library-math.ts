// Sets a formula of a library, with its macros.
import type { Macros } from '@mathlens/latex';
import { html, type Html } from '../html/html.ts';
import { typeset } from '../html/math.ts';
import { withDiagramsAsArrays } from './diagrams.ts';
import { katexMacros } from './katex-macros.ts';

/** KaTeX's nearest environment for each that it lacks or would number. */
const environments: [RegExp, string][] = [
  [/\\begin\s*\{eqnarray\*?\}/g, '\\begin{darray}{rcl}'],
  [/\\end\s*\{eqnarray\*?\}/g, '\\end{darray}'],
  [/\\(begin|end)\s*\{(?:gather|multline|multlined)\*?\}/g, '\\$1{gathered}'],
  [/\\(begin|end)\s*\{(?:align|flalign|split)\*?\}/g, '\\$1{aligned}'],
  [/\\(begin|end)\s*\{alignat\*?\}/g, '\\$1{alignedat}'],
  // An aligned environment takes one tag, where align takes one a row.
  [/\\tag\*?\s*\{((?:[^{}]|\{[^{}]*\})*)\}/g, '\\qquad\\text{($1)}'],
  [/(?<=\\begin\s*\{array\}\s*\{[^{}]*)@\{(?:[^{}]|\{[^{}]*\})*\}/g, ''],
  [/\\(?:begin|end)\s*\{xy\}/g, ''],
];

const mostUnknown = 8;

/** A command that nothing defines is spelt out in its place. If that fails too, the whole source is. */
export function libraryMathHtml(latex: string, library: Macros, display: boolean = false): Html {
  const known = environments.reduce((text, [from, to]) => text.replace(from, to), latex);
  const source = withDiagramsAsArrays(known);
  let macros = katexMacros(library);
  for (let unknown = 0; unknown <= mostUnknown; unknown++) {
    const set = typeset(source, { macros, display });
    if ('markup' in set) return set;
    const name = /Undefined control sequence: \\([a-zA-Z]+)\b/.exec(set.message)?.[1];
    if (!name || /^(?:xymatrix|ar)$/.test(name)) break;
    macros = { ...macros, [`\\${name}`]: `{\\texttt{\\textbackslash ${name}}\\,}` };
  }
  return html`<code>${latex}</code>`;
}
