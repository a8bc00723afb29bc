import type { Excerpt } from '@mathlens/premises';
import { html, type Content, type Html } from '../html/html.ts';
import { proseHtml } from './prose.ts';

const joined = ({ pieces }: Excerpt): string =>
  pieces.map(({ kind, text }) => (kind === 'math' ? `\\(${text}\\)` : text)).join('');

/** `macros` holds the library's definitions. */
export function statementHtml(excerpt: Excerpt, macros: string | undefined): Html {
  return html`<div class="statement">
    ${proseHtml(excerpt.written ?? joined(excerpt), macros)}
  </div>`;
}

/** An item of a list of premises. `mark` stands before its name. */
export function premiseHtml(premise: Excerpt, mark: Content, macros: string | undefined): Html {
  const name = premise.title
    ? html`<strong>${proseHtml(premise.title, macros)}</strong>`
    : html`<span class="aside">${premise.id}</span>`;
  return html`<li>${mark} ${name} ${statementHtml(premise, macros)}</li>`;
}
