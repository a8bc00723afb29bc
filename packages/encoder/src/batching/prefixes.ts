// Batches for a decoder, in which a prefix that several formulas share is computed once.
import { startsOf, type Placed } from '@mathlens/compute/packing';
import {
  batchMaker,
  layoutFor,
  piecesPerBatch,
  placesFor,
  rowLengths,
  shortRow,
  type Batch,
  type BatchLayout,
} from './batches.ts';
import type { Pieces } from '../tokenizer/alignment.ts';

/** The dense layers run over a batch's `prefixes`, and attention over the rows of its `layout`. */
export interface PrefixLayout {
  layout: BatchLayout;
  prefixes: number;
}

/** Spare room in the rows, which cost little, so that a batch seldom closes with prefixes unused. */
const rowSlack = 1.2;
/** With more places for each prefix, attention and pooling would take most of the time anyway. */
const mostPlacesPerPrefix = 4;
/** How many formulas that do not fit are passed over before a batch is closed. */
const lookahead = 8;

const isLong = (formula: Pieces): boolean => placesFor(formula) > shortRow;

function commonLength(a: readonly number[], b: readonly number[]): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/**
 * The indices of the formulas, in parts of about `size`, sorted by their pieces so that neighbours
 * begin alike. Every part gets its share of the long formulas, because every batch has long rows.
 */
export function partsByPrefix(formulas: readonly Pieces[], size: number): number[][] {
  const sorted = [...formulas.keys()].sort((first, second) => {
    const [a, b] = [formulas[first]!.ids, formulas[second]!.ids];
    const at = commonLength(a, b);
    return (a[at] ?? -1) - (b[at] ?? -1);
  });
  const kinds = [true, false].map((long) => sorted.filter((at) => isLong(formulas[at]!) === long));
  const count = Math.ceil(formulas.length / size);
  return Array.from({ length: count }, (_, part) =>
    kinds.flatMap((kind) =>
      kind.slice((part * kind.length) / count, ((part + 1) * kind.length) / count),
    ),
  );
}

/** The shape of batches for formulas in the order of `partsByPrefix`. */
export function prefixLayoutFor(sorted: readonly Pieces[]): PrefixLayout {
  let [places, unshared, longest] = [1, 1, 0];
  sorted.forEach((formula, at) => {
    const { ids } = formula;
    places += placesFor(formula);
    unshared += ids.length - commonLength(ids, sorted[at - 1]?.ids ?? []);
    longest = Math.max(longest, ids.length);
  });
  const placesPerPrefix = Math.min(mostPlacesPerPrefix, (rowSlack * places) / unshared);
  const layout = layoutFor(
    sorted,
    shortRow * Math.ceil((placesPerPrefix * piecesPerBatch) / shortRow),
  );
  return { layout, prefixes: Math.max(piecesPerBatch, longest) };
}

/** The prefixes of the texts in a batch, numbered in the order in which they came. */
class PrefixTree {
  /** Each prefix, under the prefix before it and its last piece. */
  private readonly numbers = new Map<string, number>();

  get size(): number {
    return this.numbers.size;
  }

  /** The numbers of those of a text's prefixes that the tree has, from the shortest on. */
  find(ids: readonly number[]): number[] {
    const path: number[] = [];
    for (const piece of ids) {
      const prefix = this.numbers.get(`${path.at(-1)} ${piece}`);
      if (prefix === undefined) break;
      path.push(prefix);
    }
    return path;
  }

  /** Adds a text, and gives the numbers of all its prefixes. */
  add(ids: readonly number[]): number[] {
    const path = this.find(ids);
    for (const piece of ids.slice(path.length)) {
      const prefix = this.size;
      this.numbers.set(`${path.at(-1)} ${piece}`, prefix);
      path.push(prefix);
    }
    return path;
  }
}

/** The row that the fewest places would be left in, or −1 if none has room. */
function bestFit(free: readonly number[], places: number): number {
  const fitting = free.filter((room) => room >= places);
  return free.indexOf(Math.min(...fitting));
}

/** Takes one batch's formulas off the ends of the queues. */
function takeBatch(
  formulas: readonly Pieces[],
  queues: number[][],
  { layout, prefixes }: PrefixLayout,
): { rows: Placed[][]; prefixAt: Int32Array } {
  const capacities = rowLengths(layout);
  const firsts = startsOf(capacities);
  const free = [...capacities];
  const rows = capacities.map((): Placed[] => []);
  const prefixAt = new Int32Array(firsts.at(-1)!).fill(-1);
  const tree = new PrefixTree();
  for (const queue of queues) {
    const passed: number[] = [];
    while (queue.length > 0 && passed.length < lookahead) {
      const item = queue.pop()!;
      const formula = formulas[item]!;
      const row = bestFit(free, placesFor(formula));
      const added = formula.ids.length - tree.find(formula.ids).length;
      if (row < 0 || tree.size + added > prefixes) {
        passed.push(item);
        continue;
      }
      const start = capacities[row]! - free[row]!;
      rows[row]!.push({ item, start });
      free[row]! -= placesFor(formula);
      prefixAt.set(tree.add(formula.ids), firsts[row]! + start);
    }
    queue.push(...passed.reverse());
  }
  return { rows, prefixAt };
}

/** Turns a batch with a piece at each place into one with a piece for each prefix. −1 marks padding. */
function withPrefixes({ input, copies }: Batch, prefixAt: Int32Array, prefixes: number): Batch {
  const placeOf = new Int32Array(prefixes);
  prefixAt.forEach((prefix, place) => {
    if (prefix >= 0) placeOf[prefix] = place;
  });
  return {
    input: {
      ...input,
      pieces: placeOf.map((place) => input.pieces[place]!),
      positions: placeOf.map((place) => input.positions[place]!),
      prefixAt: prefixAt.map((prefix) => Math.max(0, prefix)),
      placeOf,
    },
    copies,
  };
}

/** Packs a part from `partsByPrefix`, nearly in order. */
export function packPrefixes(
  formulas: readonly Pieces[],
  shape: PrefixLayout & { sharedPieces: boolean },
  firstPosition: number,
): Batch[] {
  const batchOf = batchMaker(formulas, shape.layout, firstPosition, shape.sharedPieces);
  const lastFirst = [...formulas.keys()].reverse();
  // The long formulas go first, before short ones take their rows.
  const queues = [true, false].map((long) =>
    lastFirst.filter((at) => isLong(formulas[at]!) === long),
  );
  const batches: Batch[] = [];
  while (queues.some(({ length }) => length > 0)) {
    const { rows, prefixAt } = takeBatch(formulas, queues, shape);
    batches.push(withPrefixes(batchOf(rows), prefixAt, shape.prefixes));
  }
  return batches;
}
