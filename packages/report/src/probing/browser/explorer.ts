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

function show(): void {
  const shown = cases[formula.selectedIndex]!;
  const reader = readerName(data, Number(model.value), Number(layer.value));
  element('score').textContent = scoreText(shown, reader);
  element('reading').innerHTML = html`${formulaHtml(shown)}${treeHtml(shown)}`.markup;
}

function listFormulas(wanted?: number): void {
  const choice = { model: Number(model.value), layer: Number(layer.value) };
  cases = casesOf(data, { ...choice, worstFirst: worst.checked });
  const choices = cases.map((one): [number, string] => {
    const { right, edges } = edgesFound(one);
    return [one.formula, `${right}/${edges} · ${shortened(one.latex, 50)}`];
  });
  const kept = cases.find((one) => one.formula === wanted) ?? openingCase(cases);
  offer(formula, choices, worst.checked ? undefined : kept.formula);
  show();
}

/** A formula stays while its layers are compared, unless the worst of each is asked for. */
const keepFormula = (): void => listFormulas(cases[formula.selectedIndex]?.formula);

function listLayers(): void {
  const { best } = data.models[Number(model.value)]!;
  const choices = layersOf(data, Number(model.value)).map((at): [number, string] => [
    at,
    at === best ? `${at} (best)` : String(at),
  ]);
  offer(layer, choices, best);
  keepFormula();
}

function step(by: number): void {
  formula.selectedIndex = (formula.selectedIndex + by + cases.length) % cases.length;
  show();
}

model.addEventListener('change', listLayers);
layer.addEventListener('change', keepFormula);
worst.addEventListener('change', () => listFormulas());
formula.addEventListener('change', show);
element('previous').addEventListener('click', () => step(-1));
element('next').addEventListener('click', () => step(1));
element('chooser').addEventListener('submit', (event) => event.preventDefault());
element('chooser').hidden = false;
listLayers();
