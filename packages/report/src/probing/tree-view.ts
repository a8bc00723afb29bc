import { treeDistances } from '@mathlens/latex';
import { arcsCaption, arcsDrawing, edgesFound, type PredictedTree } from './arcs.ts';
import { drawing, shortened, type Drawing } from '../html/drawing.ts';
import { html, scrolling, svg, type Html } from '../html/html.ts';
import { mathHtml } from '../html/math.ts';

const side = 20;

/** `farthest` is the distance that is drawn white, so that two matrices can share their shades. */
function matrix(
  tokens: string[],
  distances: ArrayLike<number>,
  { label, farthest }: { label: string; farthest: number },
): Drawing {
  const labels = tokens.map((token) => shortened(token, 11));
  const margin = 8 + 7 * Math.max(...labels.map(({ length }) => length));
  const place = (token: number): number => margin + token * side;
  const cells = Array.from(distances, (distance, at) => {
    const [x, y] = [place(at % tokens.length), place(Math.floor(at / tokens.length))];
    const shade = Math.max(0, 1 - distance / farthest) ** 1.5;
    return svg`<rect x="${x}" y="${y}" width="${side}" height="${side}" fill="#3d9bd4" fill-opacity="${shade.toFixed(2)}"/><text x="${x + side / 2}" y="${y + 14}">${Math.round(distance) || 0}</text>`;
  });
  const names = labels.map(
    (text, token) =>
      svg`<text x="${margin - 4}" y="${place(token) + 14}" text-anchor="end">${text}</text><text transform="translate(${place(token) + 14} ${margin - 4}) rotate(-90)">${text}</text>`,
  );
  const size = place(tokens.length);
  return drawing(
    { width: size, height: size, label },
    svg`<g font-size="11" text-anchor="middle" shape-rendering="crispEdges">${cells}</g><g font-family="monospace" font-size="11">${names}</g>`,
  );
}

/** The gold and the predicted distances, with their captions. */
export function matricesOf({ tokens, heads, distances }: PredictedTree): [string, Drawing][] {
  const gold = treeDistances(heads);
  const farthest = 1 + gold.reduce((a, b) => Math.max(a, b));
  const both = {
    'Gold distances, in edges': gold,
    'The probe’s distances, rounded': distances,
  };
  return Object.entries(both).map(([label, values]) => [
    label,
    matrix(tokens, values, { label, farthest }),
  ]);
}

/** A formula with a macro that KaTeX lacks may still be set from its tokens, which are expanded. */
export const formulaHtml = ({ latex, tokens }: Pick<PredictedTree, 'latex' | 'tokens'>): Html =>
  scrolling('The formula', html`<div class="formula">${mathHtml([latex, tokens.join(' ')])}</div>`);

export function scoreText(tree: PredictedTree, reader: string): string {
  const { right, edges } = edgesFound(tree);
  return `${reader}: ${right} of ${edges} edges are right.`;
}

export function treeHtml(tree: PredictedTree): Html {
  const matrices = matricesOf(tree).map(
    ([caption, drawn]) =>
      html`<figure>
        <figcaption>${caption}</figcaption>
        ${scrolling(caption, drawn)}
      </figure>`,
  );
  return html`<figure class="arcs">
      ${scrolling('The two trees', arcsDrawing(tree))}
      <figcaption>${arcsCaption}</figcaption>
    </figure>
    <div class="side-by-side matrices">${matrices}</div>`;
}
