// The formats that `--as` can name, and their extensions. Planning and the command line load this.
import { resolve } from 'node:path';
import { InputError } from '@mathlens/core/errors';

export const tableFormats = ['csv', 'tsv', 'json', 'jsonl', 'xlsx'] as const;
export const libraryFormats = [...tableFormats, 'tex'] as const;

/** `lines` is a formula a line, `prose` is running text, and `txt` is whichever of them fits. */
export const formulaFormats = [
  ...tableFormats,
  ...(['parquet', 'xml', 'html', 'tex', 'md', 'ipynb', 'rst', 'org', 'wiki'] as const),
  ...(['conllu', 'txt', 'lines', 'prose'] as const),
] as const;

export type TableFormat = (typeof tableFormats)[number];
export type LibraryFormat = (typeof libraryFormats)[number];
export type FormulaFormat = (typeof formulaFormats)[number];
export type TextFormat = Exclude<FormulaFormat, 'parquet' | 'xlsx'>;

/** What `--macros` may name in place of a file. */
export const macrosPreset = 'proofwiki';

/** The file that a value of `--macros` names, in a list of one or none. */
export const macrosFiles = (macros?: string): string[] =>
  macros && macros !== macrosPreset ? [macros] : [];

/** A value of `--macros` as seen from this process, if its path starts in the folder `base`. */
export const macrosFrom = (base: string, macros?: string): string | undefined =>
  macros && macros !== macrosPreset ? resolve(base, macros) : macros;

const otherSpellings = new Map<string, FormulaFormat>([
  ['tab', 'tsv'],
  ['ndjson', 'jsonl'],
  ['xlsm', 'xlsx'],
  ['htm', 'html'],
  ['xhtml', 'html'],
  ['nxml', 'xml'],
  ['ltx', 'tex'],
  ['markdown', 'md'],
  ['mdx', 'md'],
  ['qmd', 'md'],
  ['rmd', 'md'],
  ['rest', 'rst'],
  ['mediawiki', 'wiki'],
  ['wikitext', 'wiki'],
  ['conll', 'conllu'],
  ['conllx', 'conllu'],
]);

/** Whether an extension is that of a format. `lines` and `prose` are only names. */
export const isFormatExtension = (extension: string): boolean =>
  !/^(lines|prose)$/.test(extension) && namedFormat(formulaFormats, extension) !== undefined;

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
