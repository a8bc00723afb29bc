// Brings an index up to date with its library. Only new texts are read, and the trees stay as they are.
import { InputError } from '@mathlens/core/errors';
import type { Progress } from '@mathlens/core/progress';
import { macrosFiles } from '@mathlens/corpus/formats';
import type { LibraryOptions } from '../../library/library-options.ts';
import { withMacrosExpanded } from '../../library/macros.ts';
import {
  conjecturesOf,
  type Embeddings,
  type Library,
  type Statement,
} from '../../library/task.ts';
import type { PremiseIndex } from './index-file.ts';
import { recount, type Row } from '../terms/recount.ts';
import { embedFurther } from '../sentence-encoder.ts';
import { countViews } from '../terms/count-views.ts';
import { spaceOf } from '../space.ts';
import { eachView } from '../terms/terms.ts';

export interface IndexUpdate {
  index: PremiseIndex;
  /** Ids. A statement has changed if its text, title, kind or premises have. */
  added: string[];
  changed: string[];
  removed: string[];
  /** Says so when the library has an order, or far more citations, that the ranker was not fitted to. */
  notice?: string;
}

/** A statement's text as it is read. Macros are written out only if they have changed. */
function textsOf({ statements, macros }: Library, otherMacros: string | undefined): Statement[] {
  if (macros === otherMacros) return [...statements];
  const expand = withMacrosExpanded(macros);
  return statements.map(({ title, ...statement }) => ({
    ...statement,
    text: expand(statement.text),
    title: title && expand(title),
  }));
}

/** Whether two statements of one id have the same terms and the same vector. */
function readAlike(one: Statement, other: Statement): boolean {
  return one.text === other.text && one.title === other.title && one.kind === other.kind;
}

async function updatedEmbeddings(
  { encoder, space }: PremiseIndex,
  fresh: Pick<Library, 'statements' | 'macros'>,
  rows: readonly Row[],
  progress?: Progress,
): Promise<Embeddings | undefined> {
  if (!encoder) return undefined;
  const { width, vectors: old } = space.embeddings!;
  const further = await embedFurther(encoder, fresh, progress);
  const vectors = new Float32Array(rows.length * width);
  rows.forEach(({ isFresh, row }, at) => {
    vectors.set((isFresh ? further : old).subarray(row * width, (row + 1) * width), at * width);
  });
  return { width, vectors };
}

function changesOf(
  old: Library,
  library: Library,
  hasSameText: (now: number) => boolean,
): Pick<IndexUpdate, 'added' | 'changed' | 'removed'> {
  const positions = new Map(old.statements.map(({ id }, at) => [id, at]));
  const hasSamePremises = (before: number, now: number): boolean => {
    const [were, are] = [old.citations[before]!, library.citations[now]!];
    const wasCited = (premise: number): boolean =>
      were.some((at) => old.statements[at]!.id === library.statements[premise]!.id);
    return were.length === are.length && are.every(wasCited);
  };
  const [added, changed]: [string[], string[]] = [[], []];
  library.statements.forEach(({ id }, now) => {
    const before = positions.get(id);
    positions.delete(id);
    if (before === undefined) added.push(id);
    else if (!hasSameText(now) || !hasSamePremises(before, now)) changed.push(id);
  });
  return { added, changed, removed: [...positions.keys()] };
}

function refittingNotice({ trainedOn, space, columns }: PremiseIndex): string | undefined {
  if (space.ordered && !columns.some(({ signal }) => signal === 'order'))
    return 'The ranker was fitted to a library with no order. It suggests only earlier statements, and "mathlens premises train" would also learn from how near they stand.';
  const conjectures = conjecturesOf(space.citations).length;
  if (conjectures < 2 * trainedOn + 20) return undefined;
  return `The ranker was fitted to ${trainedOn} statements with premises, and the library now has ${conjectures}. "mathlens premises train" would learn from them all.`;
}

/** The index of `library`, as it would be if its ranker had been trained there. */
export async function updateIndex(
  index: PremiseIndex,
  library: Library,
  progress?: Progress,
): Promise<IndexUpdate> {
  const { space: old } = index;
  if (old.ordered && !library.ordered) {
    throw new InputError(
      'The index ranks by the order of its statements, and this library has none. Mark it as ordered, or make the index again with "mathlens premises train".',
    );
  }
  const [oldTexts, texts] = [textsOf(old, library.macros), textsOf(library, old.macros)];
  const oldRows = new Map(old.statements.map(({ id }, row) => [id, row]));
  const statements: Statement[] = [];
  const rows = texts.map((statement, at): Row => {
    const row = oldRows.get(statement.id);
    if (row !== undefined && readAlike(oldTexts[row]!, statement)) return { isFresh: false, row };
    return { isFresh: true, row: statements.push(library.statements[at]!) - 1 };
  });
  const fresh = { statements, macros: library.macros };
  const freshCounts = countViews(fresh);
  const counts = eachView((view) => recount(old.counts[view], freshCounts[view], rows));
  const embeddings = await updatedEmbeddings(index, fresh, rows, progress);
  const space = spaceOf({ ...library, embeddings }, counts);
  const updated = { ...index, statements: library.statements, space };
  const changes = changesOf(old, library, (now) => !rows[now]!.isFresh);
  return { index: updated, ...changes, notice: refittingNotice(updated) };
}

/** Reads the index's library again, as it was read before, and updates the index. */
export async function refreshIndex(
  index: PremiseIndex,
  options: Pick<LibraryOptions, 'onFault' | 'onPassedOver'> & { progress?: Progress } = {},
): Promise<IndexUpdate> {
  const { origin } = index.space;
  if (!origin) {
    throw new InputError(
      'The index does not say where its library lies. Name that once, with "mathlens premises update --library".',
    );
  }
  const { onFault = () => {}, onPassedOver, progress } = options;
  const { readLibrary } = await import('../../library/library.ts');
  const reading = { ...origin.settings, onPassedOver, ...(origin.lenient && { onFault }) };
  return updateIndex(index, await readLibrary(origin.paths, reading), progress);
}

/** The files and folders whose changes `refreshIndex` would see. */
export function watchedPaths({ space: { origin } }: PremiseIndex): string[] {
  if (!origin) return [];
  return [...new Set([...origin.paths, ...origin.files, ...macrosFiles(origin.settings.macros)])];
}
