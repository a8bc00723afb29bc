import { arcsCaption, arcsDrawing, edgesFound } from './arcs.ts';
import { casesOf, layersOf, openingCase, readerName, type ExplorerData } from './explorer-data.ts';
import { figureHtml } from '../html/figure.ts';
import { html, type Html } from '../html/html.ts';
import { modelLabel } from './probing-tables.ts';
import { formulaHtml, matricesOf, treeHtml, scoreText } from './tree-view.ts';
import type { ProbingResults } from '../results/results.ts';

export function explorerData({ explorer, models }: ProbingResults): ExplorerData | undefined {
  return (
    explorer && {
      ...explorer,
      models: models.map(({ model, best }) => ({
        name: modelLabel(model),
        best: best.uuas?.layer,
      })),
    }
  );
}

/** The first formula is drawn here, for a reader without scripts and as files for a paper. */
export function explorerHtml(data: ExplorerData, { corpus }: ProbingResults): Html {
  const offered = [...data.models.keys()].filter((model) => layersOf(data, model).length > 0);
  const model = offered[0]!;
  const layer = data.models[model]!.best ?? layersOf(data, model)[0]!;
  const first = openingCase(casesOf(data, { model, layer, worstFirst: false }));
  const score = scoreText(first, readerName(data, model, layer));
  const subject = `a test formula of ${corpus.title}, and what a structural probe reads from ${readerName(data, model, layer)}`;
  const { right, edges } = edgesFound(first);
  const figures = [
    {
      name: 'example-arcs',
      caption: `The operator tree of ${subject}. ${right} of ${edges} edges are right. ${arcsCaption}`,
      panels: [arcsDrawing(first)],
    },
    {
      name: 'example-distances',
      caption: `The distances in the operator tree of ${subject}. The first matrix holds the gold distances, in edges, and the second the probe’s, rounded.`,
      panels: matricesOf(first).map(([, drawn]) => drawn),
    },
  ];
  const { markup } = html`<p>
      The tree that the first seed’s probe reads out of a layer, beside the parser’s. The list holds
      the first ${data.common.length} test formulas of a size that can be drawn, whatever their
      scores. “Worst cases first” adds formulas on which some layer does worst, and puts those of
      this layer at the top of the list.
    </p>
    <form id="chooser" autocomplete="off" hidden>
      <label
        >Model
        <select id="model">
          ${offered.map((at) => html`<option value="${at}">${data.models[at]!.name}</option>`)}
        </select></label
      >
      <label
        >Layer
        <select id="layer"></select
      ></label>
      <label class="switch"><input type="checkbox" id="worst" /> Worst cases first</label>
      <label class="wide"
        >Formula, with the edges found
        <select id="formula"></select
      ></label>
      <span>
        <button type="button" id="previous">Previous</button>
        <button type="button" id="next">Next</button>
      </span>
    </form>
    <p id="score" role="status">${score}</p>
    <div id="reading">${formulaHtml(first)}${treeHtml(first)}</div>`;
  return { markup, exhibits: figures.flatMap((figure) => figureHtml(figure).exhibits ?? []) };
}
