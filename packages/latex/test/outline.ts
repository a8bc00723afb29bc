import { operatorTree } from '../src/index.ts';

/** A tree on one line: each token, then its dependents in ‹›. Braces without any are left out. */
export function outline(latex, options?) {
  const { tokens, heads } = operatorTree(latex, options);
  const write = (head) =>
    tokens
      .flatMap(({ text }, index) => {
        if (heads[index] !== head) return [];
        const below = write(index + 1);
        return below ? [`${text}‹${below}›`] : /^[{}]$/.test(text) ? [] : [text];
      })
      .join(' ');
  return write(0);
}

/** Rows of cells, parted by two spaces or more. */
export const table = (strings) =>
  strings.raw[0]
    .trim()
    .split('\n')
    .map((row) => row.trim().split(/ {2,}/));

export function faultOf(work) {
  try {
    work();
  } catch (error) {
    return error;
  }
  throw new Error('Nothing was thrown.');
}
