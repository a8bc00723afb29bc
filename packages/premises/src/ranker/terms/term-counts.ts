// Counts the terms of each statement.

/** Which terms each statement holds, and how often. Row `s` runs from `starts[s]` to `starts[s + 1]`. */
export interface TermCounts {
  terms: string[];
  starts: Int32Array;
  ids: Int32Array;
  counts: Uint8Array;
}

export function countTerms(documents: readonly (readonly string[])[]): TermCounts {
  const idOf = new Map<string, number>();
  const room = documents.reduce((sum, terms) => sum + terms.length, 0);
  const starts = new Int32Array(documents.length + 1);
  const ids = new Int32Array(room);
  const counts = new Uint8Array(room);
  // Where each term was last written. A place from the present statement's start on is its own.
  const places = new Int32Array(room).fill(-1);
  let end = 0;
  documents.forEach((terms, statement) => {
    for (const term of terms) {
      let id = idOf.get(term);
      if (id === undefined) idOf.set(term, (id = idOf.size));
      if (places[id]! < starts[statement]!) ids[(places[id] = end++)] = id;
      if (counts[places[id]!]! < 255) counts[places[id]!]!++;
    }
    starts[statement + 1] = end;
  });
  return { terms: [...idOf.keys()], starts, ids: ids.slice(0, end), counts: counts.slice(0, end) };
}

/** The counts of several batches of statements, as if they had been counted together. */
export function joinCounts(batches: readonly TermCounts[]): TermCounts {
  if (batches.length === 1) return batches[0]!;
  const idOf = new Map<string, number>();
  const room = batches.reduce((sum, batch) => sum + batch.ids.length, 0);
  const [ids, counts] = [new Int32Array(room), new Uint8Array(room)];
  const starts = [0];
  for (const batch of batches) {
    const joint = batch.terms.map((term) => idOf.get(term) ?? idOf.set(term, idOf.size).size - 1);
    const first = starts.at(-1)!;
    for (let at = 0; at < batch.ids.length; at++) ids[first + at] = joint[batch.ids[at]!]!;
    counts.set(batch.counts, first);
    for (const end of batch.starts.subarray(1)) starts.push(first + end);
  }
  return { terms: [...idOf.keys()], starts: new Int32Array(starts), ids, counts };
}

/** A library has hundreds of thousands of terms, so their map is made once for each list. */
const knownIds = new WeakMap<string[], Map<string, number>>();

export function termIds({ terms }: TermCounts): Map<string, number> {
  if (!knownIds.has(terms)) {
    const idOf = new Map<string, number>();
    for (let id = 0; id < terms.length; id++) idOf.set(terms[id]!, id);
    knownIds.set(terms, idOf);
  }
  return knownIds.get(terms)!;
}
