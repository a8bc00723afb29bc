// The page's answers from a library: the premises of a conjecture, and a statement with its own.
import { LatexError, mathSpans, parse } from '@mathlens/latex';
import { askPremises, excerptOf, libraryMacros, lookUpStatement } from '@mathlens/premises/finder';
import { placeOf, reasonsOf } from '@mathlens/premises/finder';
import type {
  Answer,
  PremiseIndex,
  Reason,
  Reranking,
  StatementName,
} from '@mathlens/premises/finder';
import { html, svg, type Content, type Html } from '../html/html.ts';
import { count, figure } from '../html/table.ts';
import { libraryMathHtml } from '../premises/library-math.ts';
import { proseHtml } from '../premises/prose.ts';
import { statementHtml } from '../premises/statements.ts';
import { parseErrorHtml } from './formula-answer.ts';

type Definitions = string | undefined;

const link = (id: string, label: Content): Html =>
  svg`<a href="/?${String(new URLSearchParams({ id }))}#statement" data-id="${id}">${label}</a>`;

const nameHtml = ({ id, title }: StatementName, macros: Definitions): Html =>
  link(id, title ? proseHtml(title, macros) : id);

function headingHtml(statement: StatementName, macros: Definitions): Html {
  const { id, title } = statement;
  return html`${title && html`<strong>${proseHtml(title, macros)}</strong>`}
    <span class="aside">${link(id, id)}</span> <span class="file">${placeOf(statement)}</span>`;
}

function reasonHtml(reason: Reason, macros: Definitions): Html {
  const parts = reason.map((part) => {
    if (typeof part === 'string') return part;
    if ('formula' in part) return libraryMathHtml(part.formula, libraryMacros(macros).all);
    return 'prose' in part ? proseHtml(part.prose, macros) : nameHtml(part.statement, macros);
  });
  return html`<div>${parts}</div>`;
}

const noticeHtml = (notice: Content): Html => html`<p class="notice" role="status">${notice}</p>`;

function answerHtml({ suggestions, alreadyStated, notices }: Answer, macros: Definitions): Html {
  const items = suggestions.map(
    (premise) =>
      html`<li>
        <span class="mark">${figure(premise.score)}</span> ${headingHtml(premise, macros)}
        ${statementHtml(excerptOf(premise, 1000), macros)}
        <div class="aside reasons">
          ${reasonsOf(premise.why).map((one) => reasonHtml(one, macros))}
        </div>
      </li>`,
  );
  // The notices begin with one for each copy.
  const linked = notices.map((notice, at) => {
    const copy = alreadyStated[at];
    return noticeHtml(copy ? html`${notice} ${link(copy.id, 'Show it')}` : notice);
  });
  return html`${linked}
  ${
    items.length > 0 &&
    html`<ol class="premises">
      ${items}
    </ol>`
  }`;
}

/** Mistakes in brackets, scripts and arguments. A formula in prose may well be only a fragment. */
function parseErrors(text: string, macros: Definitions): Html[] {
  return mathSpans(text).flatMap(({ latex }) => {
    try {
      parse(latex, { macros: libraryMacros(macros).parsed });
      return [];
    } catch (error) {
      if (!(error instanceof LatexError)) throw error;
      const isMistake = /bracket|script|argument|delimiter/.test(error.reason);
      return isMistake ? parseErrorHtml(latex, error) : [];
    }
  });
}

/** While a formula is being typed, the text before it is answered. */
export async function conjectureAnswer(
  typed: string,
  before: string | undefined,
  index: PremiseIndex,
  rerank?: Reranking,
): Promise<Html> {
  const { macros } = index.space;
  let end = typed.length;
  mathSpans(typed, { onUnclosed: (position) => (end = Math.min(end, position)) });
  const text = typed.slice(0, end).trim() || typed;
  const answer = await askPremises(index, { text, before, rerank });
  const open = svg`<code class="fault"><mark>${typed[end]}</mark>${typed.slice(end + 1, end + 60)}</code>`;
  return html`<div class="conjecture">
      ${statementHtml(excerptOf({ id: '', text }, Infinity), macros)}
    </div>
    ${end < typed.length && noticeHtml(html`A formula is unclosed, so only the text before it is read. ${open}`)}
    ${parseErrors(text, macros).slice(0, 3)} ${answerHtml(answer, macros)}`;
}

const mostNamed = 30;

export async function statementAnswer(
  id: string,
  index: PremiseIndex,
  rerank?: Reranking,
): Promise<Html> {
  const { macros } = index.space;
  const { premises, refersTo, citedBy, ...statement } = lookUpStatement(index, id);
  const lists = {
    'Its proof cites': premises,
    'It refers to': refersTo,
    'It is cited by': citedBy,
  };
  const lines = Object.entries(lists).map(([opening, names]) => {
    const shown = names
      .slice(0, mostNamed)
      .map((name, at) => [at > 0 && ', ', nameHtml(name, macros)]);
    const more = names.length > mostNamed && ` and ${count(names.length - mostNamed)} more`;
    return names.length > 0 && html`<p class="aside">${opening} ${shown}${more}.</p>`;
  });
  return html`<div class="conjecture">
      ${headingHtml(statement, macros)} ${statementHtml(excerptOf(statement, Infinity), macros)}
    </div>
    ${lines}
    <h3>Suggested without a look at its proof</h3>
    ${answerHtml(await askPremises(index, { id, rerank }), macros)}`;
}
