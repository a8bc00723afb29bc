// Follows references to the statements that they lead to.
import { referencesOf, type Reference } from '@mathlens/corpus/latex';
import { expandedReferences } from '../macros.ts';
import type { Library, Statement } from '../task.ts';

export const ascending = (positions: Iterable<number>): number[] =>
  [...new Set(positions)].sort((a, b) => a - b);

/** The statements of a range: its ends, and those between them that are of the kind of one. */
export function rangeOf(statements: readonly Statement[], first: number, last: number): number[] {
  const kinds = [statements[first]!.kind, statements[last]!.kind];
  const positions = [first, last];
  for (let at = first + 1; at < last; at++) {
    if (kinds.includes(statements[at]!.kind)) positions.push(at);
  }
  return positions;
}

/** Each statement under its id and its labels, with and without its document's prefix. */
const indexes = new WeakMap<readonly Statement[], Map<string, number[]>>();

function indexOf(statements: readonly Statement[]): Map<string, number[]> {
  let index = indexes.get(statements);
  if (index) return index;
  indexes.set(statements, (index = new Map()));
  for (const [position, { id, labels = [], labelPrefix = '' }] of statements.entries()) {
    const local = id.startsWith(labelPrefix)
      ? [id.slice(labelPrefix.length), ...labels]
      : [id, ...labels];
    for (const name of new Set(local.flatMap((label) => [label, labelPrefix + label]))) {
      const known = index.get(name);
      if (known) known.push(position);
      else index.set(name, [position]);
    }
  }
  return index;
}

/**
 * The positions of the statements that the references in `text` lead to, ascending. Where the
 * library has several documents, a label means that of the document at position `near`, which is
 * the last by default, and else the only statement with that label.
 */
export function referencesIn(
  { statements, macros }: Pick<Library, 'statements' | 'macros'>,
  text: string,
  near = statements.length - 1,
): number[] {
  const references = referencesOf(expandedReferences(text, macros));
  if (!references.length) return [];
  const index = indexOf(statements);
  const here = statements[Math.max(0, Math.min(near, statements.length - 1))]?.labelPrefix;
  const find = (label: string): number | undefined => {
    const positions = index.get(label) ?? [];
    const local = positions.find((position) => statements[position]!.labelPrefix === here);
    return local ?? (positions.length === 1 ? positions[0] : undefined);
  };
  const follow = ({ label, through }: Reference): number[] => {
    const [first, last] = [find(label), through === undefined ? undefined : find(through)];
    if (first !== undefined && last !== undefined) return rangeOf(statements, first, last);
    return [first, last].filter((position) => position !== undefined);
  };
  return ascending(references.flatMap(follow));
}
