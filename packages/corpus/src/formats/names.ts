// The formats that `--as` can name, and their extensions. Planning and the command line load this.
import { InputError } from '@mathlens/core/errors';

export const tableFormats = ['csv', 'tsv', 'json', 'jsonl'] as const;
export const libraryFormats = [...tableFormats, 'tex'] as const;

/** `lines` is a formula a line, `prose` is running text, and `txt` is whichever of them fits. */
export const formulaFormats = [
  ...tableFormats,
  ...(['parquet', 'xml', 'html', 'tex', 'md', 'conllu', 'txt', 'lines', 'prose'] as const),
] as const;

export type TableFormat = (typeof tableFormats)[number];
export type LibraryFormat = (typeof libraryFormats)[number];
export type FormulaFormat = (typeof formulaFormats)[number];
export type TextFormat = Exclude<FormulaFormat, 'parquet'>;

const otherSpellings = new Map<string, FormulaFormat>([
  ['tab', 'tsv'],
  ['ndjson', 'jsonl'],
  ['htm', 'html'],
  ['ltx', 'tex'],
  ['markdown', 'md'],
  ['conll', 'conllu'],
  ['conllx', 'conllu'],
]);

/** The format that `as` names or else the extension does, if it is one of `formats`. */
export function namedFormat<Format extends FormulaFormat>(
  formats: readonly Format[],
  extension: string,
  as?: string,
): Format | undefined {
  const name = as ?? otherSpellings.get(extension) ?? extension;
  const format = formats.find((known) => known === name);
  if (as !== undefined && !format) {
    throw new InputError(`There is no format named "${as}". Choose from ${formats.join(', ')}.`);
  }
  return format;
}
