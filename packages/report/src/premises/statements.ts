import { proofWikiMacros } from '@mathlens/latex';
import type { Excerpt } from '@mathlens/premises';
import { html, type Content, type Html } from '../html/html.ts';
import { mathHtml } from '../html/math.ts';

/** The models read every library with these macros, so its formulas are set with them too. */
const macros = Object.fromEntries([...proofWikiMacros].map(([name, { body }]) => [name, body]));

export function statementHtml({ pieces }: Excerpt): Html {
  const set = pieces.map(({ kind, text }) => (kind === 'math' ? mathHtml([text], macros) : text));
  return html`<div class="statement">${set}</div>`;
}

/** An item of a list of premises. `mark` stands before its name, and `note` below its text. */
export function premiseHtml(premise: Excerpt, mark: Content, note?: string): Html {
  const name = premise.title ?? html`<span class="aside">${premise.id}</span>`;
  return html`<li>
    ${mark} ${premise.title ? html`<strong>${name}</strong>` : name} ${statementHtml(premise)}
    ${note && html`<div class="aside">${note}</div>`}
  </li>`;
}
