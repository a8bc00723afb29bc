// Decides which of a project's files are documents of their own, and in which order they stand.
import { basename, dirname, join } from 'node:path';
import { InputError } from '@mathlens/core/errors';
import { isRoot, type OpenFile, type SourceFile } from './files.ts';
import { flatten, type FlattenOptions } from './flatten/flatten.ts';
import { withStatements, type LatexDocument } from './statements.ts';

export interface ProjectFile {
  path: string;
  /** The folder in which it was found, if the user did not name it. */
  folder?: string;
}

export interface Project {
  /** Those that hold statements or proofs, in reading order. */
  documents: LatexDocument[];
  /** Root files that give the same statements as a document, such as its print version. */
  versions: LatexDocument[];
  /** Files with statements that no root file includes. */
  strays: LatexDocument[];
  /** Those that were read and hold nothing. */
  empty: LatexDocument[];
}

const holdsAny = ({ statements, proofs }: LatexDocument): boolean =>
  statements.length + proofs.length > 0;

/** Of documents that share statements, the fullest is read, and another only for what it adds. */
function withoutVersions(all: readonly LatexDocument[]): LatexDocument[] {
  const seen = new Map<string, Set<number>>();
  const kept = new Set<LatexDocument>();
  for (const document of all.toSorted((a, b) => b.statements.length - a.statements.length)) {
    const { statements, root } = document;
    const isIncluded = [...kept].some(({ included }) => included.has(root));
    const isRepeat =
      statements.length > 0 && statements.every(({ path, line }) => seen.get(path)?.has(line));
    if (isIncluded || isRepeat) continue;
    kept.add(document);
    for (const { path, line } of statements) {
      if (!seen.has(path)) seen.set(path, new Set());
      seen.get(path)!.add(line);
    }
  }
  return all.filter((document) => kept.has(document));
}

/** A document that refers to another, as a book's solutions do, comes after that. */
function afterTheirSources(documents: readonly LatexDocument[]): LatexDocument[] {
  const cites = ({ externals }: LatexDocument, { root }: LatexDocument): boolean =>
    externals.some(({ name }) => basename(name, '.tex') === basename(root.path, '.tex'));
  const ordered = new Set<LatexDocument>();
  const entered = new Set<LatexDocument>();
  const add = (document: LatexDocument): void => {
    if (entered.has(document)) return;
    entered.add(document);
    for (const other of documents)
      if (cites(document, other) && !cites(other, document)) add(other);
    ordered.add(document);
  };
  documents.forEach(add);
  return [...ordered];
}

/** In the Stacks project each chapter is a document, and `chapters.tex` links to them in order. */
async function inListedOrder(documents: LatexDocument[], open: OpenFile): Promise<LatexDocument[]> {
  const list =
    documents.length > 1 && (await open(join(dirname(documents[0]!.root.path), 'chapters.tex')));
  if (!list) return afterTheirSources(documents);
  const mentions =
    /^[^%\n]*?(?:\[([^[\]]+)-section-phantom\]|\\(?:input|include|subfile)\{([^{}]+)\})/gm;
  const names = [...list.text.matchAll(mentions)].map(([, link, file]) =>
    basename(link ?? file!, '.tex'),
  );
  const ranks = new Map(
    documents.map((document) => {
      const at = names.indexOf(basename(document.root.path, '.tex'));
      return [document, at < 0 ? names.length : at];
    }),
  );
  return documents.toSorted((a, b) => ranks.get(a)! - ranks.get(b)!);
}

/**
 * Reads each root file with what it includes. The other files are loose chapters if the user named
 * them or if no root has statements, and they then share the definitions of those among them that
 * hold nothing else.
 */
export async function readProject(
  given: readonly ProjectFile[],
  open: OpenFile,
  { environments, preambles = [] }: FlattenOptions & { environments?: readonly string[] } = {},
): Promise<Project> {
  const folders = new Map<SourceFile, string | undefined>();
  for (const { path, folder } of given) {
    const file = await open(path);
    if (!file)
      throw new InputError(`${path} is a pipe or a device. Save its content to a file first.`);
    if (!folders.has(file)) folders.set(file, folder);
  }
  const read = async (
    files: readonly SourceFile[],
    shared: readonly SourceFile[],
  ): Promise<LatexDocument[]> => {
    const documents = [];
    for (const file of files) {
      const folder = folders.get(file);
      const options = {
        preambles: shared.filter((other) => other !== file),
        folders: folder ? [folder] : [],
      };
      documents.push(withStatements(await flatten(file, open, options), environments));
    }
    return documents;
  };
  const files = [...folders.keys()];
  const roots = await read(files.filter(isRoot), preambles);
  const full = roots.filter(holdsAny);
  const reached = new Set([
    ...roots.map(({ root }) => root),
    ...full.flatMap((root) => [...root.files]),
  ]);
  let others = await read(
    files.filter((file) => !reached.has(file)),
    preambles,
  );
  const shared = others.filter(
    (other) => !holdsAny(other) && other.definitions.length + other.theorems.size > 0,
  );
  const isLoose = ({ root }: LatexDocument): boolean => !full.length || !folders.get(root);
  if (shared.length > 0 && others.some(isLoose)) {
    const chapters = others.filter((other) => !shared.includes(other)).map(({ root }) => root);
    others = [
      ...shared,
      ...(await read(chapters, [...preambles, ...shared.map(({ root }) => root)])),
    ];
  }
  const loose = others.filter((other) => holdsAny(other) && isLoose(other));
  const position = ({ root }: LatexDocument): number => files.indexOf(root);
  const candidates = [...full, ...loose].sort((a, b) => position(a) - position(b));
  const documents = withoutVersions(candidates);
  const isRead = ({ root }: LatexDocument): boolean =>
    documents.some(({ included }) => included.has(root));
  const isCovered = ({ statements }: LatexDocument): boolean =>
    statements.every(({ path }) => [...reached].some((file) => file.path === path));
  return {
    documents: await inListedOrder(documents, open),
    versions: candidates.filter((document) => !isRead(document)),
    strays: others.filter((other) => !isLoose(other) && !isCovered(other)),
    empty: [...roots, ...others].filter((document) => !holdsAny(document)),
  };
}
