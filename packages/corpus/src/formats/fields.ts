import { addCell, NotFormulas, type Found } from './found.ts';
import { addText } from './html.ts';

/** Columns and fields that hold one formula each. The first of these that a record has is read. */
export const formulaFields = ['formula', 'latex', 'latex_formula', 'tex', 'equation', 'expression'];

/** Columns and fields that hold prose. All are read, unless the record has a formula field. */
const textFields = [
  ...['text', 'title', 'body', 'content', 'abstract'],
  ...['problem', 'solution', 'question', 'answer', 'statement', 'proof'],
];

export const knownFields = [...formulaFields, ...textFields];

export interface Selection {
  indices: number[];
  add: (found: Found, value: string) => void;
}

/** Which of a record's fields to read, and how. Nothing is selected if none is known. */
export function selectFields(names: readonly string[]): Selection {
  const formula = formulaFields.find((field) => names.includes(field));
  if (formula) return { indices: [names.indexOf(formula)], add: addCell };
  const indices = textFields.map((field) => names.indexOf(field)).filter((index) => index >= 0);
  return { indices, add: addText };
}

export function noKnownField(name: string, kind: 'column' | 'field', more = ''): NotFormulas {
  return new NotFormulas(
    `${name} has no ${kind} of formulas. Name it "formula" if it holds one formula, or "text" if it holds prose with formulas between dollars.${more}`,
  );
}
