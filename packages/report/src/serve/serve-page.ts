import { InputError, isUsersFault } from '@mathlens/core/errors';
import { LatexError, operatorTree, toSvg, type Macros, type OperatorTree } from '@mathlens/latex';
import { excerptOf, suggestPremises, type PremiseIndex } from '@mathlens/premises/finder';
import { html, scrolling, svg, type Html } from '../html/html.ts';
import { page } from '../html/page.ts';
import { formulaHtml, scoreText, treeHtml } from '../probing/tree-view.ts';
import { premiseHtml, statementHtml } from '../premises/statements.ts';
import { count, figure } from '../html/table.ts';

/** What the page can answer with. Without either of the first two, it still draws operator trees. */
export interface Tools {
  probe?: {
    /** Such as the model and the layer. */
    name: string;
    read(tree: OperatorTree): Promise<{ heads: number[]; distances: number[] }>;
  };
  index?: PremiseIndex;
  macros?: Macros;
}

const limits = { formula: 2000, conjecture: 5000, tokens: 128 } as const;
type Field = 'formula' | 'conjecture';

async function formulaAnswer(latex: string, { probe, macros }: Tools): Promise<Html> {
  const tree = operatorTree(latex, { macros });
  const tokens = tree.tokens.map(({ text }) => text);
  if (tokens.length > limits.tokens)
    throw new InputError(
      `The formula has ${tokens.length} tokens, and this page draws at most ${limits.tokens}. Try a part of it.`,
    );
  const gold = html`${formulaHtml({ latex, tokens })}
    <h3>Its operator tree</h3>
    ${scrolling('The operator tree', { markup: toSvg([tree]) })}`;
  if (!probe) return gold;
  const { heads: predicted, distances } = await probe.read(tree);
  const prediction = { latex, tokens, heads: tree.heads, predicted, distances };
  return html`${gold}
    <h3>The probe’s reading</h3>
    <p id="score">${scoreText(prediction, probe.name)}</p>
    ${treeHtml(prediction)}`;
}

function conjectureAnswer(text: string, index: PremiseIndex): Html {
  const items = suggestPremises(index, text).map(({ score, why, ...premise }) => {
    const notes = [
      why.shares.length > 0 && `Shares ${why.shares.join(', ')}.`,
      why.citedBy.length > 0 &&
        `Cited by ${why.citedBy.map(({ id, title }) => title ?? id).join('; ')}.`,
    ];
    const mark = html`<span class="mark">${figure(score)}</span>`;
    return premiseHtml(excerptOf(premise, 800), mark, notes.filter(Boolean).join(' '));
  });
  return html`<div class="conjecture">${statementHtml(excerptOf({ id: '', text }, Infinity))}</div>
    ${
      items.length > 0
        ? html`<ol class="premises">
            ${items}
          </ol>`
        : html`<p>No other statement shares a word or a symbol with the conjecture.</p>`
    }`;
}

/** A mistake in what was typed is shown in place of the answer. */
async function answered(
  field: Field,
  text: string,
  answer: () => Html | Promise<Html>,
): Promise<Html | undefined> {
  if (!text) return undefined;
  try {
    if (text.length <= limits[field]) return await answer();
    throw new InputError(`The ${field} is over ${count(limits[field])} characters. Shorten it.`);
  } catch (error) {
    const unparsed = error instanceof LatexError;
    if (!unparsed && !isUsersFault(error)) throw error;
    const { message } = error as Error;
    return html`<p class="notice" role="alert">
      ${unparsed ? `This cannot be parsed: ${message}.` : message}
    </p>`;
  }
}

const formulaHint = String.raw`\frac{a+b}{2} \ge \sqrt{ab}`;
const conjectureHint = 'A group with $|G| = 7$ is abelian.';

/** The page for a query. It has no script, so an answer can be bookmarked and printed. */
export async function servedPage(query: URLSearchParams, tools: Tools): Promise<string> {
  const typed = (field: Field): string => query.get(field)?.trim() ?? '';
  const [formula, conjecture] = [typed('formula'), typed('conjecture')];
  const { probe, index } = tools;
  const premises = index
    ? html`<form action="/#premises">
          <label class="wide"
            >Conjecture, with LaTeX between dollars
            ${svg`<textarea name="conjecture" rows="3" required maxlength="${limits.conjecture}" placeholder="${conjectureHint}">${conjecture}</textarea>`}</label
          >
          <button>Suggest premises</button>
        </form>
        <p class="aside">
          The library has ${count(index.statements.length)} statements. Their scores add up to 1.
        </p>
        ${await answered('conjecture', conjecture, () => conjectureAnswer(conjecture, index))}`
    : html`<p class="aside">To get premises, start the server with <code>--index</code>.</p>`;
  return page(
    'mathlens',
    html`<section id="tree">
        <h2>The tree of a formula</h2>
        <form action="/">
          <label class="wide"
            >Formula, in LaTeX without dollars
            <input
              type="text"
              name="formula"
              value="${formula}"
              placeholder="${formulaHint}"
              maxlength="${limits.formula}"
              autocapitalize="off"
              spellcheck="false"
              required
              ${!conjecture && 'autofocus'}
          /></label>
          <button>Draw the tree</button>
        </form>
        <p class="aside">
          ${probe ? `The probe reads ${probe.name}.` : html`To see a probe’s reading too, start the server with <code>--probe</code>.`}
        </p>
        ${await answered('formula', formula, () => formulaAnswer(formula, tools))}
      </section>
      <section id="premises">
        <h2>The premises of a conjecture</h2>
        ${premises}
      </section>`,
  );
}
