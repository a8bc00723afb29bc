// Turns LaTeX documents into a library: gives the statements ids, and follows their references.
import { resolve } from 'node:path';
import { InputError } from '@mathlens/core/errors';
import { sha256 } from '@mathlens/core/files';
import { filesOnDisk, macrosOf, readMacrosSource, readProject } from '@mathlens/corpus/latex';
import type {
  LatexDocument,
  LatexLabel,
  LatexStatement,
  Place,
  Project,
  Reference,
} from '@mathlens/corpus/latex';
import { ascending, rangeOf } from './labels.ts';
import { labelFinder, scopesOf, type Scope } from './latex-labels.ts';
import type { LibraryOptions, LibraryWithFiles } from './library-options.ts';
import { presets, type Rules } from './presets.ts';
import { isExcluded, type Sources } from './sources.ts';
import type { Statement } from './task.ts';

interface Reporter {
  /** Throws, unless the reading is lenient. */
  fault: (place: Place, problem: string) => void;
  passOver: (reason: string, place: Place | string, detail?: string) => void;
}

const written = ({ path, line }: Place): string => `${path}, line ${line}`;

function reporterOf({ onFault, onPassedOver }: LibraryOptions): Reporter {
  return {
    fault(place, problem) {
      if (!onFault) throw new InputError(`${written(place)}: ${problem}`);
      onFault(`${written(place)}: ${problem}`);
    },
    passOver: (reason, place, detail) =>
      onPassedOver?.({ reason, place: typeof place === 'string' ? place : written(place), detail }),
  };
}

function reportProject({ documents, versions, strays, empty }: Project, report: Reporter): void {
  const reported = new Set<string>();
  // A root whose chapters are all missing holds nothing, and that is why.
  for (const problem of (documents.length ? documents : empty).flatMap(
    ({ problems }) => problems,
  )) {
    const key = written(problem) + problem.message;
    if (reported.has(key)) continue;
    reported.add(key);
    if (problem.serious) report.fault(problem, problem.message);
    else report.passOver(`${problem.kind}s`, problem, problem.message);
  }
  for (const { root } of versions) report.passOver('root files that repeat another', root.path);
  for (const { root } of strays) report.passOver('files that no root file includes', root.path);
  for (const place of documents.flatMap(({ restatements }) => restatements))
    report.passOver('restatements of another statement', place);
}

function reportDuplicate(
  report: Reporter,
  { placeAt }: LatexDocument,
  first: LatexLabel,
  second: LatexLabel,
): void {
  const [before, place] = [placeAt(first.offset), placeAt(second.offset)];
  const where = before.path === place.path ? `on line ${before.line}` : `in ${written(before)}`;
  const problem =
    written(before) === written(place) && first.statement?.text === second.statement?.text
      ? `the label "${first.name}" is read twice. Include this file once.`
      : `the label "${first.name}" is already used ${where}. Rename one.`;
  const namesStatements = [first, second].every(({ name, statement }) => statement?.label === name);
  if (namesStatements) report.fault(place, problem);
  else report.passOver('duplicate labels', place, problem);
}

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

interface Collected {
  statements: Statement[];
  positions: Map<LatexStatement, number>;
}

function collect(
  scopes: readonly Scope[],
  rules: Rules,
  nameOf: Sources['nameOf'],
  report: Reporter,
): Collected {
  const statements: Statement[] = [];
  const positions = new Map<LatexStatement, number>();
  const ids = new Set<string>();
  const owners = new Map<string, number>();
  for (const { labels, declared } of scopes)
    for (const name of declared ? [] : labels.keys()) owners.set(name, (owners.get(name) ?? 0) + 1);
  /** Two documents may include the same file. */
  const earlier = new Map<string, Map<number, LatexStatement>>();
  const excluded = new Map<string, boolean>();
  for (const { document, labels, prefix, declared } of scopes) {
    const first = statements.length;
    for (const found of document.statements) {
      const { path, line, kind, text, section, label } = found;
      const file = nameOf(path);
      const twin = positions.get(earlier.get(path)?.get(line)!);
      if (twin !== undefined && twin < first) {
        positions.set(found, twin);
        continue;
      }
      if (!excluded.has(file)) excluded.set(file, isExcluded(file, rules.exclude));
      if (excluded.get(file)) report.passOver('statements in excluded files', found);
      else if (rules.kinds && !rules.kinds.includes(kind))
        report.passOver('statements of other kinds', found, kind);
      else if (!text) report.passOver('statements with no text', found);
      else {
        if (hasStrayDollar(text)) report.passOver('unclosed formulas, read as prose', found);
        const own = label !== undefined && labels.get(label)?.statement === found;
        const isPrefixed = declared || (own && owners.get(label)! > 1);
        const name = (isPrefixed ? prefix : '') + (own ? label : madeUpId(found));
        let id = name;
        for (let count = 2; ids.has(id); count++) id = `${name}-${count}`;
        ids.add(id);
        const title = rules.titledById ? id : found.title;
        const statement: Statement = { id, text, kind, section, file, line };
        if (title) statement.title = title;
        if (prefix) statement.labelPrefix = prefix;
        positions.set(found, statements.push(statement) - 1);
        earlier.set(path, (earlier.get(path) ?? new Map()).set(line, found));
      }
    }
    for (const { name, statement: found } of labels.values()) {
      const statement = found && statements[positions.get(found) ?? -1];
      if (statement && statement.id !== name && statement.id !== prefix + name)
        statement.labels = [...(statement.labels ?? []), name];
    }
  }
  return { statements, positions };
}

function link(
  scopes: readonly Scope[],
  { statements, positions }: Collected,
  rules: Rules,
  report: Reporter,
): { citations: number[][]; references: number[][] } {
  const find = labelFinder(scopes);
  const citations = statements.map((): number[] => []);
  const references = statements.map((): number[] => []);
  const ignored =
    rules.ignoredWords && new RegExp(`(?:^|-)(?:${rules.ignoredWords.join('|')})(?:-|$)`);
  const proved = new Set<number>();
  for (const scope of scopes) {
    const { document } = scope;
    const target = (label: string, offset: number): number | undefined => {
      const found = find(scope, label);
      const position = found?.statement && positions.get(found.statement);
      const isIgnored = ignored?.test(label);
      if (position !== undefined && !isIgnored) return position;
      let reason = 'references to sections, equations and the like';
      if (isIgnored) reason = 'references that the preset ignores';
      else if (found?.statement) reason = 'references to statements that were left out';
      else if (!found) {
        const isExternal = document.externals.some(
          ({ prefix }) => prefix && label.startsWith(prefix),
        );
        reason = isExternal ? 'references to other documents' : 'references to no label';
      }
      report.passOver(reason, document.placeAt(offset), label);
      return undefined;
    };
    const follow = (found: readonly Reference[]): number[] => {
      const targets: number[] = [];
      for (const { label, through, offset } of found) {
        const [first, last] = [
          target(label, offset),
          through ? target(through, offset) : undefined,
        ];
        if (first !== undefined && last !== undefined)
          targets.push(...rangeOf(statements, first, last));
        else if ((first ?? last) !== undefined) targets.push((first ?? last)!);
      }
      return targets;
    };
    for (const statement of document.statements) {
      const position = positions.get(statement);
      if (position === undefined) continue;
      references[position]!.push(...follow(statement.references));
      citations[position]!.push(...follow(statement.uses));
    }
    for (const { offset, proves, follows, references: cited } of document.proofs) {
      const labels = proves.map(({ label }) => find(scope, label));
      const named = labels.flatMap((label) => label?.statement ?? []);
      // A proof of an equation belongs to the statement before it. One of an unknown label does not.
      const owners = named.length || labels.includes(undefined) ? named : follows ? [follows] : [];
      if (!owners.length) report.passOver('proofs with no statement', document.placeAt(offset));
      const counted = owners.flatMap((owner) => {
        const position = positions.get(owner);
        if (position === undefined || !rules.firstProofOf) return position ?? [];
        if (rules.firstProofOf.includes(owner.kind) && !proved.has(position)) return position;
        report.passOver('proofs that the preset ignores', document.placeAt(offset));
        return [];
      });
      const premises = counted.length ? follow(cited) : [];
      for (const position of counted) {
        proved.add(position);
        citations[position]!.push(...premises);
      }
    }
  }
  const tidy = (lists: number[][]): number[][] =>
    lists.map((list, own) =>
      list.length ? ascending(list).filter((position) => position !== own) : list,
    );
  return { citations: tidy(citations), references: tidy(references) };
}

function rulesOf({ preset, kinds, exclude = [] }: LibraryOptions): Rules {
  if (preset && !Object.hasOwn(presets, preset))
    throw new InputError(
      `There is no preset "${preset}". Choose ${Object.keys(presets).join(' or ')}.`,
    );
  const rules: Rules = preset ? presets[preset] : {};
  return { ...rules, kinds: kinds ?? rules.kinds, exclude: [...exclude, ...(rules.exclude ?? [])] };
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
    ...link(scopes, collected, rules, report),
    ordered: true,
    macros: macrosOf(documents),
    files: [...new Set(read.flatMap(({ files }) => [...files]))]
      .filter((file) => !file.isBuiltIn)
      .map(({ path }) => resolve(path)),
  };
}
