// Finds a statement of the library by its id, and names it.
import { normalize } from 'node:path';
import { InputError } from '@mathlens/core/errors';
import { closest, distance } from 'fastest-levenshtein';
import type { Statement } from '../library/task.ts';
import type { PremiseIndex } from '../ranker/storage/index-file.ts';

/** Enough to know a statement by, and to find it. */
export type StatementName = Pick<Statement, 'id' | 'title' | 'file' | 'line'>;

export interface StatementEntry extends Statement {
  /** The statements that its proof cites. */
  premises: StatementName[];
  /** Those that its own text refers to. */
  refersTo: StatementName[];
  /** Those whose proofs cite it. */
  citedBy: StatementName[];
}

export function nameOf({ id, title, file, line }: Statement): StatementName {
  return { id, ...(title && { title }), ...(file && { file, line }) };
}

/** Without what only serves to follow references. */
export function shown(statement: Statement): Statement {
  const copy = { ...statement };
  delete copy.labels;
  delete copy.labelPrefix;
  return copy;
}

/** On one line, and with no control character for a terminal to obey. */
export function clipped(text: string, length: number): string {
  const characters = [...text.replace(/[\s\p{Cc}]+/gu, ' ').trim()];
  return characters.length > length
    ? `${characters.slice(0, length - 1).join('')}…`
    : characters.join('');
}

export const headingOf = ({ id, title }: StatementName): string =>
  clipped(title ? `${clipped(title, 120)} [${id}]` : `[${id}]`, 300);

/** Such as `chapter/entropy.tex:12`, as editors and terminals follow it. */
export const placeOf = ({ file, line }: StatementName): string | undefined =>
  file && clipped(line ? `${file}:${line}` : file, 1000);

/** The folder from which the statements' files are named, if the index knows where it was read. */
export function libraryFolder({ statements, space: { origin } }: PremiseIndex): string | undefined {
  const file = statements.find((one) => one.file && !one.file.startsWith('../'))?.file;
  const ending = file && normalize(`/${file}`);
  const paths = origin?.files.filter((path) => ending && path.endsWith(ending)) ?? [];
  return paths.sort((a, b) => a.length - b.length)[0]?.slice(0, -ending!.length);
}

const positions = new WeakMap<readonly Statement[], Map<string, number>>();

function positionsOf(statements: readonly Statement[]): Map<string, number> {
  if (!positions.has(statements))
    positions.set(statements, new Map(statements.map(({ id }, at) => [id, at])));
  return positions.get(statements)!;
}

/** An id that no statement has. */
export class UnknownStatementError extends InputError {}

function likelyMeant(ids: string[], id: string): string[] {
  const holding = ids.filter((one) => one.toLowerCase().includes(id.toLowerCase()));
  if (holding.length > 0) return holding.sort((a, b) => a.length - b.length).slice(0, 3);
  const nearest = closest(id, ids);
  return distance(id, nearest) <= Math.max(1, id.length / 3) ? [nearest] : [];
}

export function positionOf({ statements }: PremiseIndex, written: string): number {
  const id = written.normalize('NFC').trim();
  const known = positionsOf(statements);
  const at = known.get(id);
  if (at !== undefined) return at;
  const labelled = statements.filter(({ labels }) => labels?.includes(id)).map((one) => one.id);
  const meant = labelled.length
    ? labelled.slice(0, 3)
    : likelyMeant([...known.keys()], clipped(id, 200));
  const mend = meant.length
    ? `Did you mean ${meant.map((one) => JSON.stringify(one)).join(' or ')}?`
    : 'If it is new, run "mathlens premises update".';
  throw new UnknownStatementError(
    `No statement has the id ${JSON.stringify(clipped(id, 200))}. ${mend}`,
  );
}

/** A statement, with what it cites and what cites it. */
export function lookUpStatement(index: PremiseIndex, id: string): StatementEntry {
  const at = positionOf(index, id);
  const { statements, citations, references } = index.space;
  const named = (others: readonly number[] = []): StatementName[] =>
    others.map((other) => nameOf(statements[other]!));
  return {
    ...shown(statements[at]!),
    premises: named(citations[at]),
    refersTo: named(references?.[at]),
    citedBy: named(citations.flatMap((premises, citer) => (premises.includes(at) ? citer : []))),
  };
}
