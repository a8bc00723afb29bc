// What the served page and its script agree on.

/** The page's answers, each with the fields that it depends on. Their names are those of the address. */
export const parts = {
  formula: ['formula'],
  conjecture: ['conjecture', 'before'],
  statement: ['id'],
} as const;

export type Part = keyof typeof parts;
export type Field = (typeof parts)[Part][number];

/** Where the script gets what the page says of a library that has changed. */
export const libraryPath = '/answer/library';
