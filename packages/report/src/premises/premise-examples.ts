import type { ExampleConjecture } from '@mathlens/premises';
import { folded, html, type Html } from '../html/html.ts';
import type { PremiseResults } from '../results/premise-results.ts';
import { bestRanker } from './premise-tables.ts';
import { proseHtml } from './prose.ts';
import { premiseHtml, statementHtml } from './statements.ts';
import { count } from '../html/table.ts';

const hitMark = html`<span class="mark hit">✓ hit</span>`;
const missMark = html`<span class="mark">✗ not used</span>`;

function exampleHtml(example: ExampleConjecture, at: number, macros: string | undefined): Html {
  const { conjecture, suggestions, premises, missed } = example;
  const hits = suggestions.filter(({ hit }) => hit).length;
  const unlisted = premises - hits - missed.length;
  const missing = missed.map((premise) =>
    premiseHtml(
      premise,
      html`<span class="mark missed">missed: rank ${count(premise.rank)}</span>`,
      macros,
    ),
  );
  const name = conjecture.title
    ? proseHtml(conjecture.title, macros)
    : `Conjecture ${conjecture.id}`;
  return folded(
    html`${name}: ${hits} of ${premises} found`,
    at === 0,
    html` <div class="conjecture">${statementHtml(conjecture, macros)}</div>
      <ol class="premises">
        ${suggestions.map((one) => premiseHtml(one, one.hit ? hitMark : missMark, macros))}
      </ol>
      ${
        missing.length > 0 &&
        html`<ul class="premises">
          ${missing} ${unlisted > 0 && html`<li class="aside">${unlisted} more ranked lower.</li>`}
        </ul>`
      }`,
  );
}

export function examplesHtml(results: PremiseResults): Html | undefined {
  const { name, examples = [] } = bestRanker(results) ?? {};
  if (examples.length === 0) return undefined;
  return html`<h3>Example conjectures</h3>
    <p>
      The first suggestions of “${name}”, for conjectures taken at even steps through the test set.
      A hit is a premise of the conjecture’s proof. The premises that it missed follow, with their
      ranks.
    </p>
    ${examples.map((example, at) => exampleHtml(example, at, results.library.macros))}`;
}
