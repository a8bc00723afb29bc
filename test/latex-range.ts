// Which formulas count towards the parser's coverage.
import { LatexError, operatorTree, tokenize } from '@mathlens/latex';

/** A formula that cannot even be split into tokens counts against the parser, whatever its length. */
export function inRange(latex) {
  try {
    const { length } = tokenize(latex);
    return length >= 3 && length <= 64;
  } catch (error) {
    if (error instanceof LatexError) return true;
    throw error;
  }
}

export function parses(latex) {
  try {
    operatorTree(latex);
    return true;
  } catch (error) {
    if (error instanceof LatexError) return false;
    throw error;
  }
}
