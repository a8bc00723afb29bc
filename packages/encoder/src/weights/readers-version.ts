// The store's keys name a model's weights by its revision, since hashing the numbers would mean
// loading them. This version stands for the code that turns a revision into numbers.

/** Raise it when a checkpoint, or a seed, gives other numbers than before. */
export const readersVersion: number = 1;

/** What a store key holds of the version: nothing for the first, as in the first release's keys. */
export const readersKey = (version: number): number[] => (version === 1 ? [] : [version]);
