import type { Tally } from './tally.ts';
import { treeDepths } from './trees.ts';

export const breakdownNames = ['length', 'depth', 'edge'] as const;
export type BreakdownName = (typeof breakdownNames)[number];

/** Some of the gold edges, and the share of them that was found. */
export interface Slice {
  group: string;
  edges: number;
  uuas: number;
  /** How many formulas have such an edge. Results of the first release lack it. */
  formulas?: number;
}

interface Tree {
  heads: readonly number[];
  /** What each token is, such as `relation` or `letter`. */
  kinds?: readonly string[];
}

/** The upper bounds of the groups by length and by depth. The last group has none. */
const limits = { length: [5, 10, 15, 20, 30, 50], depth: [1, 2, 3, 4, 5, 6, 8, 12] };

function rangeOf(value: number, lasts: number[]): string {
  const at = lasts.findIndex((last) => value <= last);
  if (at < 0) return `${lasts.at(-1)! + 1}+`;
  const first = (lasts[at - 1] ?? 0) + 1;
  return first === lasts[at] ? String(first) : `${first}–${lasts[at]}`;
}

/** The group of each token's edge to its head. An edge is of its head's kind, unless it holds a bracket. */
function groupsOf({ heads, kinds }: Tree, by: BreakdownName): string[] {
  if (by === 'edge')
    return heads.map((head, at) =>
      kinds?.[at] === 'bracket' ? 'bracket' : (kinds?.[head - 1] ?? 'other'),
    );
  const range = rangeOf(
    by === 'length' ? heads.length : Math.max(...treeDepths(heads)),
    limits[by],
  );
  return heads.map(() => range);
}

/** UUAS by the formula's length, by its tree's depth, or by the kind of edge, the commonest first. */
export function breakdown(tally: Tally, trees: readonly Tree[], by: BreakdownName): Slice[] {
  const sums = new Map<string, { edges: number; found: number; formulas: Set<number> }>();
  tally.forEach((outcome, at) => {
    if (!outcome) return;
    groupsOf(trees[at]!, by).forEach((group, token) => {
      if (outcome.heads[token] === 0) return;
      if (!sums.has(group)) sums.set(group, { edges: 0, found: 0, formulas: new Set() });
      sums.get(group)!.formulas.add(at);
      sums.get(group)!.edges++;
      sums.get(group)!.found += outcome.found[token]!;
    });
  });
  return [...sums]
    .map(([group, { edges, found, formulas }]) => ({
      group,
      edges,
      uuas: found / edges,
      formulas: formulas.size,
    }))
    .sort((a, b) => (by === 'edge' ? b.edges - a.edges : parseInt(a.group) - parseInt(b.group)));
}
