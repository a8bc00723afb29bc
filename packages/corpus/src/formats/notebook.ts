// The formulas of a Jupyter notebook: its Markdown cells, and the outputs that are typeset.
import type { AddValue } from './tables/fields.ts';
import { addCell, addProse, nothingFound, type Found } from './found.ts';
import { isObject } from './tables/json-lines.ts';
import { markdownReader } from './markdown.ts';

type Part = Record<string, unknown>;

const partsOf = (list: unknown): Part[] => (Array.isArray(list) ? list.filter(isObject) : []);

/** A text is stored whole, or as a list of its lines. */
const textOf = (value: unknown): string => [value ?? ''].flat().join('').replace(/\r\n?/g, '\n');

function addOutput(found: Found, output: Part, addMarkdownText: AddValue): void {
  // Version 3 has no bundle of types.
  const data = isObject(output.data) ? output.data : { 'text/latex': output.latex };
  const latex = textOf(data['text/latex']);
  // R gives every value in all three types, with dollars before the names in a list.
  const isValueOfR = 'text/html' in data && 'text/markdown' in data;
  if (isValueOfR) return;
  if (/\$|\\[([]|\\begin/.test(latex)) addProse(found, latex);
  else if (/[\\^_=]/.test(latex)) addCell(found, latex);
  else addMarkdownText(found, textOf(data['text/markdown']));
}

export function notebookFormulas(notebook: Part): Found {
  const found = nothingFound();
  const addMarkdownText = markdownReader();
  const sheets = [notebook, ...partsOf(notebook.worksheets)];
  for (const cell of sheets.flatMap(({ cells }) => partsOf(cells))) {
    const source = textOf(cell.source ?? cell.input);
    const outputs = partsOf(cell.outputs);
    const { format, raw_mimetype: type = format } = isObject(cell.metadata) ? cell.metadata : {};
    if (cell.cell_type === 'markdown' || cell.cell_type === 'heading') {
      addMarkdownText(found, source);
    } else if (cell.cell_type === 'raw' && type === 'text/latex') {
      addProse(found, source);
    } else if (/^%%(latex|markdown)\s/.test(source) && outputs.length === 0) {
      addMarkdownText(found, source);
    }
    for (const output of outputs) addOutput(found, output, addMarkdownText);
  }
  return found;
}
