import { fileURLToPath } from 'node:url';
import { InputError } from '@mathlens/core/errors';
import type { LibraryFormat } from '@mathlens/corpus/formats';
import { readEntries, type Entry } from './library-files.ts';
import type { Library, Statement } from './task.ts';
import { textFault } from './text-faults.ts';

/** The built-in library: well-known definitions and theorems, written and linked by a model. */
export const sampleLibraryPath = fileURLToPath(
  new URL('../../../../datasets/sample-library/library.jsonl', import.meta.url),
);

export interface LibraryOptions {
  /** The format of every file, whatever its extension. */
  as?: LibraryFormat;
  /**
   * With this, an empty text, an unclosed formula or a premise that cannot be used is reported here
   * instead of thrown. The statement or the citation is left out, and the formula is read as prose.
   */
  onFault?: (message: string) => void;
}

function at({ path, line }: Entry, problem: string): string {
  return `${path}, line ${line}: ${problem}`;
}

function cell(entry: Entry, name: string, value = entry.fields[name]): string {
  if (value === undefined || value === null) return '';
  if (typeof value === 'string' || typeof value === 'number')
    return String(value).normalize('NFC').trim();
  throw new InputError(
    at(entry, `"${name}" holds ${JSON.stringify(value).slice(0, 40)}. Write a string there.`),
  );
}

/** An id may itself hold commas or spaces, so the separator is the one that yields known ids. */
function premiseIds(entry: Entry, isKnown: (id: string) => boolean): string[] {
  const { premises } = entry.fields;
  if (Array.isArray(premises))
    return premises.map((id) => cell(entry, 'premises', id)).filter(Boolean);
  const written = cell(entry, 'premises');
  if (isKnown(written)) return [written];
  // Lists as JSON and Python print them.
  const listed = written.replace(/^\[([^]*)\]$/, '$1');
  const readings = [/[;\n]/, /[|\n]/, /[,\n]/, /[;|,\s]/].map((separator) =>
    listed
      .split(separator)
      .map((id) => id.trim().replace(/^(["'])(.*)\1$/, '$2'))
      .filter(Boolean),
  );
  const known = (ids: string[]): number => ids.filter(isKnown).length;
  const complete = readings.find((ids) => known(ids) === ids.length);
  return complete ?? readings.reduce((best, ids) => (known(ids) > known(best) ? ids : best));
}

function statementOf(entry: Entry): Statement {
  const [id, text, title] = [cell(entry, 'id'), cell(entry, 'text'), cell(entry, 'title')];
  if (!id)
    throw new InputError(at(entry, 'the statement has no "id". Give each statement its own.'));
  const misnamed = Object.keys(entry.fields).find((name) => /^premi[sc]+e?s?(_?ids?)?$/.test(name));
  if (misnamed && !('premises' in entry.fields)) {
    throw new InputError(at(entry, `"${misnamed}" is not read. Rename it to "premises".`));
  }
  return title ? { id, title, text } : { id, text };
}

/** Reads files or folders of JSON Lines, CSV, TSV or TextGraphs' JSON as one library. */
export async function readLibrary(
  paths: readonly string[],
  options: LibraryOptions = {},
): Promise<Library> {
  const fault = (entry: Entry, problem: string): void => {
    if (!options.onFault) throw new InputError(at(entry, problem));
    options.onFault(at(entry, problem));
  };
  const statements: Statement[] = [];
  const sources: Entry[][] = [];
  const positions = new Map<string, number>();
  for (const entry of await readEntries(paths, options.as)) {
    const statement = statementOf(entry);
    const { id, text } = statement;
    const position = positions.get(id);
    if (position !== undefined) {
      const first = sources[position]![0]!;
      const elsewhere = first.path !== entry.path;
      if (!(entry.mayRepeat && elsewhere && statements[position]!.text === text)) {
        const place = `${elsewhere ? `in ${first.path}, ` : 'on '}line ${first.line}`;
        throw new InputError(
          at(entry, `the id "${id}" is already used ${place}. Give each statement its own.`),
        );
      }
      sources[position]!.push(entry);
      continue;
    }
    if (!text) {
      fault(entry, `the "text" of "${id}" is empty. Write the statement, or remove it.`);
      continue;
    }
    const problem = textFault(text);
    if (problem) fault(entry, `the text of "${id}" ${problem}`);
    positions.set(id, statements.push(statement) - 1);
    sources.push([entry]);
  }
  if (!statements.length) {
    throw new InputError(
      `${paths.join(', ')} holds no statement. Write one a line, with "id" and "text".`,
    );
  }
  // A table of numbers with gaps comes back from pandas with 3 written as 3.0.
  const find = (id: string): number | undefined =>
    positions.get(id) ?? positions.get(id.replace(/^(\d+)\.0$/, '$1')) ?? positions.get(`${id}.0`);
  const citations = sources.map((entries, conjecture) => {
    const cited = new Set<number>();
    const { id } = statements[conjecture]!;
    for (const entry of entries) {
      for (const premise of premiseIds(entry, (name) => find(name) !== undefined)) {
        const position = find(premise);
        if (position !== undefined) cited.add(position);
        else
          fault(
            entry,
            `"${id}" lists the premise "${premise}", and no statement has that id. Correct it, or add the statement.`,
          );
      }
    }
    // Extractions from wikis often link a page to itself.
    cited.delete(conjecture);
    return [...cited].sort((a, b) => a - b);
  });
  return { statements, citations };
}
