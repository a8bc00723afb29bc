// The report's only script. It runs in the reader's browser, on the form of explorer-section.ts.
import { edgesFound } from '../arcs.ts';
import { shortened } from '../../html/drawing.ts';
import {
  casesOf,
  layersOf,
  openingCase,
  readerName,
  type Case,
  type ExplorerData,
} from '../explorer-data.ts';
import { html } from '../../html/html.ts';
import { formulaHtml, treeHtml, scoreText } from '../tree-view.ts';

const element = <T extends HTMLElement>(id: string): T => document.getElementById(id) as T;

const data = JSON.parse(element('data').textContent) as ExplorerData;
const model = element<HTMLSelectElement>('model');
const layer = element<HTMLSelectElement>('layer');
const formula = element<HTMLSelectElement>('formula');
const worst = element<HTMLInputElement>('worst');
let cases: Case[] = [];

/** Selects `wanted` if it is among the choices, and else the first. */
function offer(select: HTMLSelectElement, choices: [number, string][], wanted?: number): void {
  select.replaceChildren(
    ...choices.map(([value, text]) => new Option(text, String(value), false, value === wanted)),
  );
}

/** The formula of the reader's choice. It stays when the model, the layer or the order changes. */
const chosen = (): number | undefined => (formula.value ? Number(formula.value) : undefined);

function show(): void {
  const shown = cases.find((one) => one.formula === chosen());
  const reader = readerName(data, Number(model.value), Number(layer.value));
  element('score').textContent = shown
    ? scoreText(shown, reader)
    : `${reader}: the report holds no tree of this formula.`;
  element('reading').innerHTML =
    html`${formulaHtml(data.formulas[chosen()!]!)}${shown && treeHtml(shown)}`.markup;
}

function listFormulas(): void {
  const choice = { model: Number(model.value), layer: Number(layer.value) };
  cases = casesOf(data, { ...choice, worstFirst: worst.checked, kept: chosen() });
  const kept = chosen() ?? openingCase(cases).formula;
  const choices = cases.map((one): [number, string] => {
    const { right, edges } = edgesFound(one);
    return [one.formula, `${right}/${edges} · ${shortened(one.latex, 50)}`];
  });
  if (!cases.some((one) => one.formula === kept))
    choices.push([kept, shortened(data.formulas[kept]!.latex, 50)]);
  offer(formula, choices, kept);
  show();
}

function listLayers(): void {
  const { best } = data.models[Number(model.value)]!;
  const choices = layersOf(data, Number(model.value)).map((at): [number, string] => [
    at,
    at === best ? `${at} (best)` : String(at),
  ]);
  offer(layer, choices, best);
  listFormulas();
}

function step(by: number): void {
  formula.selectedIndex = (formula.selectedIndex + by + formula.length) % formula.length;
  show();
}

model.addEventListener('change', listLayers);
layer.addEventListener('change', listFormulas);
worst.addEventListener('change', listFormulas);
formula.addEventListener('change', show);
element('previous').addEventListener('click', () => step(-1));
element('next').addEventListener('click', () => step(1));
element('chooser').addEventListener('submit', (event) => event.preventDefault());
element('chooser').hidden = false;
listLayers();
