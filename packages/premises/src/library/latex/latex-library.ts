// Turns LaTeX documents into a library: chooses the statements, and gives them ids.
import { resolve } from 'node:path';
import { InputError } from '@mathlens/core/errors';
import { sha256 } from '@mathlens/core/files';
import {
  filesOnDisk,
  macrosOf,
  readMacrosSource,
  readProject,
  usualKind,
  type LatexStatement,
} from '@mathlens/corpus/latex';
import { scopesOf, type Scope } from './latex-labels.ts';
import { linksOf, type Collected } from './latex-links.ts';
import { reportDuplicate, reporterOf, reportProject, type Reporter } from './latex-report.ts';
import type { LibraryOptions, LibraryWithFiles } from '../library-options.ts';
import { presets, type Rules } from './presets.ts';
import { isExcluded, type Sources } from '../sources.ts';
import type { Statement } from '../task.ts';

function hasStrayDollar(text: string): boolean {
  let count = 0;
  for (let at = text.indexOf('$'); at >= 0; at = text.indexOf('$', at + 1)) {
    if (text[at - 1] !== '\\' || text[at - 2] === '\\') count++;
  }
  return count % 2 === 1;
}

/** Of the text alone, so that no edit elsewhere changes it. */
const madeUpId = ({ kind, text }: LatexStatement): string =>
  `${kind.replace(/\s+/g, '-')}-${sha256(text.replace(/\s+/g, '')).slice(0, 8)}`;

/**
 * Returns a function that gives each statement an id of its own: its label, or else a made-up one.
 * Its document's prefix goes before that if the prefix is declared, or another has the label too.
 */
function idGiver(scopes: readonly Scope[]): (scope: Scope, statement: LatexStatement) => string {
  const ids = new Set<string>();
  const uses = new Map<string, number>();
  for (const { labels, declared } of scopes) {
    for (const name of declared ? [] : labels.keys()) uses.set(name, (uses.get(name) ?? 0) + 1);
  }
  return ({ labels, prefix, declared }, statement) => {
    const { label } = statement;
    const ownsLabel = label !== undefined && labels.get(label)?.statement === statement;
    const isPrefixed = declared || (ownsLabel && uses.get(label)! > 1);
    const name = (isPrefixed ? prefix : '') + (ownsLabel ? label : madeUpId(statement));
    let id = name;
    for (let count = 2; ids.has(id); count++) id = `${name}-${count}`;
    ids.add(id);
    return id;
  };
}

function whyLeftOut(
  { kind, text }: LatexStatement,
  file: string,
  rules: Rules,
): string | undefined {
  if (isExcluded(file, rules.exclude)) return 'statements in excluded files';
  if (rules.kinds && !rules.kinds.includes(kind)) return 'statements of other kinds';
  return text ? undefined : 'statements with no text';
}

function collect(
  scopes: readonly Scope[],
  rules: Rules,
  nameOf: Sources['nameOf'],
  report: Reporter,
): Collected {
  const { statements, positions }: Collected = { statements: [], positions: new Map() };
  const idOf = idGiver(scopes);
  // Two documents may include the same file, whose statements then count once.
  const firstReaders = new Map<string, Scope>();
  for (const scope of scopes) {
    const { document, labels, prefix } = scope;
    for (const found of document.statements) {
      const { path, line, kind, text, section } = found;
      if (!firstReaders.has(path)) firstReaders.set(path, scope);
      const others =
        firstReaders.get(path) === scope ? [] : firstReaders.get(path)!.document.statements;
      const twin = positions.get(
        others.find((other) => other.path === path && other.line === line),
      );
      const file = nameOf(path);
      const reason = whyLeftOut(found, file, rules);
      if (twin !== undefined) positions.set(found, twin);
      else if (reason) report.passOver(reason, found, kind);
      else {
        if (hasStrayDollar(text)) report.passOver('unclosed formulas, read as prose', found);
        const statement: Statement = { id: idOf(scope, found), text, kind, section, file, line };
        const title = rules.titledById ? statement.id : found.title;
        if (title) statement.title = title;
        if (prefix) statement.labelPrefix = prefix;
        positions.set(found, statements.push(statement) - 1);
      }
    }
    for (const { name, statement: found } of labels.values()) {
      const statement = found && statements[positions.get(found) ?? -1];
      if (statement && (name !== found.label || !statement.id.endsWith(name)))
        statement.labels = [...(statement.labels ?? []), name];
    }
  }
  return { statements, positions };
}

function rulesOf({ preset, kinds, exclude = [] }: LibraryOptions): Rules {
  if (preset && !Object.hasOwn(presets, preset))
    throw new InputError(
      `There is no preset "${preset}". Choose ${Object.keys(presets).join(' or ')}.`,
    );
  const rules: Rules = preset ? presets[preset] : {};
  return {
    ...rules,
    kinds: kinds?.map((kind) => usualKind(kind) ?? kind.toLowerCase()) ?? rules.kinds,
    exclude: [...exclude, ...(rules.exclude ?? [])],
  };
}

export async function latexLibrary(
  { latex, nameOf }: Sources,
  options: LibraryOptions,
): Promise<LibraryWithFiles> {
  const rules = rulesOf(options);
  const report = reporterOf(options);
  const open = filesOnDisk();
  const given =
    options.macros === undefined ? undefined : await readMacrosSource(options.macros, open);
  const wanted = latex.filter(({ path }) => {
    const isLeftOut = isExcluded(nameOf(path), rules.exclude);
    if (isLeftOut) report.passOver('excluded files', path);
    return !isLeftOut;
  });
  const project = await readProject(wanted, open, {
    environments: options.environments,
    preambles: given ? [given.file] : [],
  });
  const { documents } = project;
  reportProject(project, report);
  const scopes = scopesOf(documents, nameOf, (...duplicate) =>
    reportDuplicate(report, ...duplicate),
  );
  const collected = collect(scopes, rules, nameOf, report);
  const read = [...documents, ...project.versions, ...project.strays, ...project.empty];
  return {
    statements: collected.statements,
    ...linksOf(scopes, collected, rules, report),
    ordered: true,
    macros: macrosOf(documents),
    files: [...new Set(read.flatMap(({ files }) => [...files]))]
      .filter((file) => !file.isBuiltIn)
      .map(({ path }) => resolve(path)),
  };
}
