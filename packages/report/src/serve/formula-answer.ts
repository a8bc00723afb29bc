// The page's answer to a formula: its trees, or the place where it does not parse.
import { InputError } from '@mathlens/core/errors';
import { LatexError, operatorTree, toSvg, type OperatorTree } from '@mathlens/latex';
import { html, scrolling, svg, type Html } from '../html/html.ts';
import { libraryMathHtml } from '../premises/library-math.ts';
import { formulaHtml, scoreText, treeHtml } from '../probing/tree-view.ts';
import { formulaMacros, limits, type Tools } from './tools.ts';

/** The formula as it was typed, with the command or the character at fault marked. */
export function parseErrorHtml(latex: string, { message, position }: LatexError): Html {
  const marked = /^(?:\\[a-zA-Z]+|\\?[^])?/u.exec(latex.slice(position))![0];
  const [before, after] = [latex.slice(0, position), latex.slice(position + marked.length)];
  return html`<p class="notice" role="alert">
    This cannot be parsed: ${message}.
    ${svg`<code class="fault">${before}<mark>${marked || ' '}</mark>${after}</code>`}
  </p>`;
}

export async function formulaAnswer(latex: string, tools: Tools): Promise<Html> {
  let tree: OperatorTree;
  try {
    tree = operatorTree(latex, { macros: formulaMacros(tools) });
  } catch (error) {
    if (!(error instanceof LatexError)) throw error;
    return parseErrorHtml(latex, error);
  }
  const tokens = tree.tokens.map(({ text }) => text);
  if (tokens.length > limits.tokens)
    throw new InputError(
      `The formula has ${tokens.length} tokens, and this page draws at most ${limits.tokens}. Try a part of it.`,
    );
  const macros = formulaMacros(tools, 'all');
  const formula = macros
    ? scrolling('The formula', html`<div class="formula">${libraryMathHtml(latex, macros)}</div>`)
    : formulaHtml({ latex, tokens });
  const gold = html`${formula}
    <h3>Its operator tree</h3>
    ${scrolling('The operator tree', { markup: toSvg([tree]) })}`;
  if (!tools.probe) return gold;
  const { heads: predicted, distances } = await tools.probe.read(tree);
  const prediction = { latex, tokens, heads: tree.heads, predicted, distances };
  return html`${gold}
    <h3>The probe’s reading</h3>
    <p id="score">${scoreText(prediction, tools.probe.name)}</p>
    ${treeHtml(prediction)}`;
}
