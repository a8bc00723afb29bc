// Finds the branches of TeX's conditionals.
import { isEscaped } from './syntax.ts';

/** Those that take their branches in braces, as `\ifthenelse` does, end with no `\fi`. */
const marks =
  /%.*|\\newif\s*\\[A-Za-z@]+|\\(else|fi|if(?!f\b)[A-Za-z@]*(?!\s*\{)|if(?:true|false))(?![A-Za-z@])/g;

export interface Branches {
  /** Where the conditional's own `\else` starts, if it has one. */
  otherwise?: number;
  /** Where its `\fi` starts. */
  end: number;
}

/** The branches of the conditional whose test ends at `start`. `switches` come from `\newif`. */
export function branchesFrom(
  text: string,
  start: number,
  switches: ReadonlyMap<string, boolean>,
): Branches | undefined {
  const pattern = new RegExp(
    [...[...switches.keys()].map((name) => String.raw`\\if${name}(?=\s*\{)`), marks.source].join(
      '|',
    ),
    'g',
  );
  pattern.lastIndex = start;
  let otherwise: number | undefined;
  let first: Branches | undefined;
  for (let depth = 0, mark = pattern.exec(text); mark; mark = pattern.exec(text)) {
    if (isEscaped(text, mark.index)) pattern.lastIndex = mark.index + 1;
    else if (mark[0].startsWith('\\if')) depth++;
    else if (mark[1] === 'else' && depth === 0) otherwise ??= mark.index;
    else if (mark[1] === 'fi') {
      if (depth-- === 0) return { otherwise, end: mark.index };
      first ??= { otherwise, end: mark.index };
    }
  }
  // Some command only looked like a conditional.
  return first;
}
