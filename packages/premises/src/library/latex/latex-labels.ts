// What the labels of one or several LaTeX documents name.
import { dirname, resolve } from 'node:path';
import type { LatexDocument, LatexLabel } from '@mathlens/corpus/latex';

/** A document with its labels. */
export interface Scope {
  document: LatexDocument;
  labels: Map<string, LatexLabel>;
  /** What other documents put before its labels. Empty if it is the only one. */
  prefix: string;
  /** Whether some document declares that prefix, which is otherwise the file's name. */
  declared: boolean;
}

const stemOf = (path: string): string => path.replace(/\.(?:tex|ltx|latex)(?:\.gz)?$/i, '');

const owns = ({ name, statement }: LatexLabel): boolean => statement?.label === name;

export function scopesOf(
  documents: readonly LatexDocument[],
  nameOf: (path: string) => string,
  onDuplicate: (document: LatexDocument, first: LatexLabel, second: LatexLabel) => void,
): Scope[] {
  const declared = new Map<string, string>();
  const seen = new Map<string, Set<string>>();
  for (const { root, externals } of documents) {
    const folder = dirname(root.path);
    // Chapters share a preamble, which names them all.
    const names = seen.get(folder) ?? new Set();
    seen.set(folder, names);
    for (const { prefix, name } of externals) {
      if (!prefix || names.has(name)) continue;
      names.add(name);
      declared.set(stemOf(resolve(folder, name)), prefix);
    }
  }
  return documents.map((document) => {
    const labels = new Map<string, LatexLabel>();
    for (const label of document.labels) {
      const first = labels.get(label.name);
      const isRepeat = first?.statement && first.statement === label.statement;
      if (first && !isRepeat) onDuplicate(document, first, label);
      // A statement's own label prevails over that of an equation or a section.
      if (!first || (owns(label) && !owns(first))) labels.set(label.name, label);
    }
    const { path } = document.root;
    const given = declared.get(stemOf(resolve(path)));
    const prefix = documents.length > 1 ? (given ?? `${stemOf(nameOf(path))}-`) : '';
    return { document, labels, prefix, declared: given !== undefined };
  });
}

/**
 * Returns a function that finds what a label means in a document: its own label, else one with
 * another document's prefix, else the only one of that name among those that it can see.
 */
export function labelFinder(
  scopes: readonly Scope[],
): (scope: Scope, name: string) => LatexLabel | undefined {
  const byPrefix = new Map(scopes.map((scope) => [scope.prefix, scope]));
  const byStem = new Map(scopes.map((scope) => [stemOf(resolve(scope.document.root.path)), scope]));
  return ({ document, labels }, name) => {
    const own = labels.get(name);
    if (own) return own;
    for (let end = name.indexOf('-') + 1; end > 0; end = name.indexOf('-', end) + 1) {
      const found = byPrefix.get(name.slice(0, end))?.labels.get(name.slice(end));
      if (found) return found;
    }
    for (const { prefix, name: file } of document.externals) {
      if (!name.startsWith(prefix)) continue;
      const other = byStem.get(stemOf(resolve(dirname(document.root.path), file)));
      const found = other?.labels.get(name.slice(prefix.length));
      if (found) return found;
    }
    // Two papers in a folder do not see each other's labels, but loose chapters do.
    if (document.standsAlone) return undefined;
    const found = scopes.flatMap((scope) => scope.labels.get(name) ?? []);
    return found.length === 1 ? found[0] : undefined;
  };
}
