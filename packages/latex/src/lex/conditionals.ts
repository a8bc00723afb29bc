// The conditionals of TeX that macros for formulas use: `\ifmmode`, and tests for an empty argument.
import { matchEnd } from './scanning.ts';

/** The text of a conditional that counts, and where its `\fi` ends. */
export interface Branch {
  from: number;
  to: number;
  end: number;
}

const CONSTANT = /\\if(?:mmode|true|false)(?![A-Za-z])/y;
/** The argument stands between two equal tokens, which meet if it is empty. */
const EMPTINESS = /\\ifx?\s*(\\relax|\\\\|&)([^]{0,500}?)\1/y;
const NOTHING = /^\s*(?:\\detokenize\s*\{\s*\}\s*)?$/;
const PART = /\\(?:(if(?:x|mmode|true|false|num|dim|case|defined)?|else|fi)(?![A-Za-z@])|[^])/g;

function readTest(text: string, start: number): { holds: boolean; end: number } | undefined {
  if (matchEnd(CONSTANT, text, start) > start) {
    return { holds: !text.startsWith('\\iffalse', start), end: CONSTANT.lastIndex };
  }
  EMPTINESS.lastIndex = start;
  const match = EMPTINESS.exec(text);
  return match ? { holds: NOTHING.test(match[2]!), end: EMPTINESS.lastIndex } : undefined;
}

/** The branch that the conditional at `start` takes; undefined if there is none that can be run. */
export function chooseBranch(text: string, start: number): Branch | 'unended' | undefined {
  const test = readTest(text, start);
  if (!test) return undefined;
  let otherwise: RegExpExecArray | undefined;
  let depth = 0;
  PART.lastIndex = test.end;
  for (let part = PART.exec(text); part; part = PART.exec(text)) {
    const word = part[1];
    if (word?.startsWith('if')) depth++;
    else if (word === 'else' && depth === 0) otherwise = part;
    else if (word === 'fi' && depth-- === 0) {
      const end = PART.lastIndex;
      if (test.holds) return { from: test.end, to: (otherwise ?? part).index, end };
      const from = otherwise ? otherwise.index + otherwise[0].length : part.index;
      return { from, to: part.index, end };
    }
  }
  return 'unended';
}
