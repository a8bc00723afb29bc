// The served page. Its address holds all that is typed, so an answer can be bookmarked.
import { InputError, isUsersFault } from '@mathlens/core/errors';
import { browserScript, once } from '../html/assets.ts';
import { html, svg, type Content, type Html } from '../html/html.ts';
import { page } from '../html/page.ts';
import { count } from '../html/table.ts';
import { formulaAnswer } from './formula-answer.ts';
import type { Field, Part } from './parts.ts';
import { conjectureAnswer, statementAnswer } from './premise-answer.ts';
import { indexOf, limits, staleNotice, type CurrentTools } from './tools.ts';

function typed(query: URLSearchParams, field: Field): string {
  const text = query.get(field)?.trim() ?? '';
  const limit = field === 'conjecture' ? limits.conjecture : limits.formula;
  if (text.length <= limit) return text;
  throw new InputError(`The ${field} is over ${count(limit)} characters. Shorten it.`);
}

async function answerOf(part: Part, query: URLSearchParams, tools: CurrentTools): Promise<Content> {
  const text = typed(query, part === 'statement' ? 'id' : part);
  if (!text) return undefined;
  if (part === 'formula') return formulaAnswer(text, tools);
  if (part === 'statement') return statementAnswer(text, indexOf(tools), tools.rerank);
  return conjectureAnswer(text, typed(query, 'before') || undefined, indexOf(tools), tools.rerank);
}

/** One of the page's answers. A mistake in what was typed is shown in its place. */
export async function partHtml(
  part: Part,
  query: URLSearchParams,
  tools: CurrentTools,
): Promise<Html> {
  try {
    return html`${await answerOf(part, query, tools)}`;
  } catch (error) {
    if (!isUsersFault(error)) throw error;
    return html`<p class="notice" role="alert">${(error as Error).message}</p>`;
  }
}

const formulaHint = String.raw`\frac{a+b}{2} \ge \sqrt{ab}`;
const conjectureHint = 'A group with $|G| = 7$ is abelian.';
/** A browser is slow to filter more. */
const mostListedIds = 3000;

const script = once(() => browserScript(import.meta.resolve('./browser/live.ts')));

const lineField = (query: URLSearchParams, name: Field, attributes: Content): Html =>
  svg`<input type="text" name="${name}" value="${query.get(name) ?? ''}" autocapitalize="off" spellcheck="false" ${attributes}/>`;

const answerArea = async (part: Part, query: URLSearchParams, tools: CurrentTools): Promise<Html> =>
  html`<div id="${part}-answer">${await partHtml(part, query, tools)}</div>`;

async function treeSection(query: URLSearchParams, tools: CurrentTools): Promise<Html> {
  return html`<section id="tree">
    <h2>The tree of a formula</h2>
    <div class="fields">
      <label class="wide"
        >Formula, in LaTeX without dollars
        ${lineField(query, 'formula', svg`placeholder="${formulaHint}"`)}</label
      >
      <button>Draw the tree</button>
    </div>
    <p class="aside">
      ${tools.probe ? `The probe reads ${tools.probe.name}.` : html`To see a probe’s reading too, start the server with <code>--probe</code>.`}
    </p>
    ${await answerArea('formula', query, tools)}
  </section>`;
}

/** All that changes with the library, but for the answers. */
export function libraryHtml(tools: CurrentTools): Html {
  if (!tools.index) return html``;
  const { statements, space } = tools.index;
  const listed = statements.length > mostListedIds ? [] : statements;
  const stale = staleNotice(tools);
  return html`<p class="aside">
      The library has ${count(statements.length)} statements.
      ${space.ordered ? 'Only earlier ones are suggested, and their' : 'Their'} scores add up to 1.
    </p>
    ${stale && html`<p class="notice" role="alert">${stale}</p>`}
    <datalist id="ids">${listed.map(({ id }) => svg`<option value="${id}"></option>`)}</datalist>`;
}

async function librarySections(query: URLSearchParams, tools: CurrentTools): Promise<Html> {
  const { ordered } = indexOf(tools).space;
  const before = html`<label
    >Stands before ${lineField(query, 'before', svg`list="ids" placeholder="the end"`)}</label
  >`;
  // A browser drops the first line break of a text area.
  const area = svg`<textarea name="conjecture" rows="3" placeholder="${conjectureHint}">\n${query.get('conjecture') ?? ''}</textarea>`;
  return html`<section id="premises">
      <h2>The premises of a conjecture</h2>
      <div class="fields">
        <label class="wide">Conjecture, with LaTeX between dollars ${area}</label>
        ${ordered && before}
        <button formaction="/#premises">Suggest premises</button>
      </div>
      <div id="library" data-revision="${tools.revision}">${libraryHtml(tools)}</div>
      ${await answerArea('conjecture', query, tools)}
    </section>
    <section id="statement">
      <h2>A statement of the library</h2>
      <div class="fields">
        <label class="wide">Its id ${lineField(query, 'id', svg`list="ids"`)}</label>
        <button formaction="/#statement">Look it up</button>
      </div>
      ${await answerArea('statement', query, tools)}
    </section>`;
}

const noLibrary = html`<section id="premises">
  <h2>The premises of a conjecture</h2>
  <p class="aside">To get premises, start the server with <code>--index</code>.</p>
</section>`;

/** One form holds every field, so that without the script too, asking in one keeps the others. */
export async function servedPage(query: URLSearchParams, tools: CurrentTools): Promise<string> {
  const body = html`<form class="whole" action="/" autocomplete="off">
    ${await treeSection(query, tools)}
    ${tools.index ? await librarySections(query, tools) : noLibrary}
  </form>`;
  return page('mathlens', body, { code: script(), data: {}, asksServer: true });
}
