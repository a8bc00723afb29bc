// A hash table from a few terms to their places in a list. An array over all terms would be too
// large to clear for each query, and a `Map` is several times as slow.

/** Pairs of a term's id plus 1, which is 0 for an empty slot, and its place. */
export type TermSlots = Int32Array;

/** A table with room for `count` terms. */
export function termSlots(count: number): TermSlots {
  return new Int32Array(2 ** Math.ceil(Math.log2(8 * count + 8)));
}

function slotOf(slots: TermSlots, id: number): number {
  const mask = slots.length - 2;
  let slot = (Math.imul(id, 0x9e3779b1) >>> 8) & mask;
  while (slots[slot] !== 0 && slots[slot] !== id + 1) slot = (slot + 2) & mask;
  return slot;
}

/** The term's place, counted from 1, or 0 if it has none. */
export function placeOf(slots: TermSlots, id: number): number {
  return slots[slotOf(slots, id) + 1]!;
}

export function setPlace(slots: TermSlots, id: number, place: number): void {
  const slot = slotOf(slots, id);
  slots[slot] = id + 1;
  slots[slot + 1] = place;
}

/** The places of distinct terms in their list. */
export function placesOf(ids: Int32Array): TermSlots {
  const slots = termSlots(ids.length);
  for (let at = 0; at < ids.length; at++) setPlace(slots, ids[at]!, at + 1);
  return slots;
}
