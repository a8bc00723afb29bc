// Turns the rows of tables into a library.
import { resolve } from 'node:path';
import { InputError } from '@mathlens/core/errors';
import { readMacrosSource } from '@mathlens/corpus/latex';
import { ascending } from './latex/labels.ts';
import type { Entry } from './library-files.ts';
import type { LibraryOptions, LibraryWithFiles } from './library-options.ts';
import type { Sources } from './sources.ts';
import type { Statement } from './task.ts';
import { textFault } from './text-faults.ts';

const placeOf = ({ line, sheet }: Entry): string =>
  sheet === undefined ? `line ${line}` : `sheet "${sheet}", row ${line}`;

function at(entry: Entry, problem: string): string {
  return `${entry.path}, ${placeOf(entry)}: ${problem}`;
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

/** The optional columns. A table may use their names for something else, which is no fault. */
function detailsOf({ path, line, fields }: Entry, nameOf: Sources['nameOf']): Partial<Statement> {
  const words = (value: unknown): string =>
    typeof value === 'string' || typeof value === 'number' ? String(value).trim() : '';
  const [kind, file] = [words(fields.kind).toLowerCase(), words(fields.file)];
  const section = [fields.section].flat().map(words).filter(Boolean);
  const given = Number(words(fields.line));
  const place = file
    ? { file, ...(Number.isInteger(given) && given > 0 && { line: given }) }
    : { file: nameOf(path), line };
  return { ...(kind && { kind }), ...(section.length > 0 && { section }), ...place };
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

export async function tableLibrary(
  { entries: all, tables, nameOf }: Sources,
  options: LibraryOptions,
): Promise<LibraryWithFiles> {
  const misplaced = (['environments', 'kinds', 'preset'] as const).find((key) => options[key]);
  if (misplaced)
    throw new InputError(`--${misplaced} goes with LaTeX, and ${tables[0]} is a table.`);
  const given = options.macros === undefined ? undefined : await readMacrosSource(options.macros);
  const fault = (entry: Entry, problem: string): void => {
    if (!options.onFault) throw new InputError(at(entry, problem));
    options.onFault(at(entry, problem));
  };
  const statements: Statement[] = [];
  const sources: Entry[][] = [];
  const positions = new Map<string, number>();
  for (const entry of all) {
    const statement = { ...statementOf(entry), ...detailsOf(entry, nameOf) };
    const { id, text } = statement;
    const position = positions.get(id);
    if (position !== undefined) {
      const first = sources[position]![0]!;
      const elsewhere = first.path !== entry.path;
      if (!(entry.mayRepeat && elsewhere && statements[position]!.text === text)) {
        const place = `${elsewhere ? `in ${first.path}, ` : 'on '}${placeOf(first)}`;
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
  // As `premises extract` prints them. A column of that name may also hold a bibliography.
  const references = sources.map(([entry], own) => {
    const ids: unknown[] = Array.isArray(entry!.fields.references) ? entry!.fields.references : [];
    return ascending(ids.flatMap((id) => find(String(id)) ?? [])).filter((other) => other !== own);
  });
  return {
    statements,
    citations,
    ...(options.ordered && { ordered: true }),
    ...(references.some(({ length }) => length > 0) && { references }),
    ...(given && { macros: given.macros }),
    files: [...tables, ...(given?.paths ?? [])].map((path) => resolve(path)),
  };
}
