// A statement's text as the ranker reads it: the same, whichever macros its author wrote it with.
import {
  isProgramming,
  readGroup,
  readOption,
  readReferences,
  referencePattern,
  rewritten,
} from '@mathlens/corpus/latex';
import { expandMacros, LatexError, mathSpans, readMacros, type Macros } from '@mathlens/latex';

let last: { source: string; macros: Macros } | undefined;

export function usableMacros(source: string): Macros {
  if (last?.source !== source) {
    const usable = [...readMacros(source)].filter(([, { body }]) => !isProgramming(body));
    last = { source, macros: new Map(usable) };
  }
  return last.macros;
}

function expanded(text: string, macros: Macros): string {
  try {
    return expandMacros(text, macros)?.text ?? text;
  } catch (error) {
    if (error instanceof LatexError) return text;
    throw error;
  }
}

/** The text with the references in it that macros such as `\lemref{…}` stand for. */
export function expandedReferences(text: string, macros?: string): string {
  return macros ? expanded(text, usableMacros(macros)) : text;
}

const citation =
  /\\(?:[a-z]*cite[a-z]*|label|uses|lean|index|url|tag|[hv]space|color)(?![A-Za-z])\*?/g;

function withoutPointers(text: string): string {
  const unreferred = rewritten(text, referencePattern, (cursor, [, command]) => {
    readReferences(cursor, command!, 0);
    return ' ';
  });
  return rewritten(unreferred, citation, (cursor) => {
    while (readOption(cursor) !== undefined);
    readGroup(cursor);
    return ' ';
  });
}

const decoration =
  /\\(?:mathop|ensuremath|operatorname\*?|mathchoice|nolimits|xspace|math(?:open|close)(?=\{\}))(?![A-Za-z])/g;

/** `\mathop{\mathrm{Hom}}\nolimits`, `\operatorname{Hom}` and `\mathrm{Hom}` are one symbol. */
function plainFormula(latex: string): string {
  return rewritten(latex, decoration, (cursor, [command]) => {
    if (command === '\\nolimits' || command === '\\xspace') return ' ';
    const argument = plainFormula(readGroup(cursor) ?? '');
    if (command === '\\mathchoice') for (let style = 1; style < 4; style++) readGroup(cursor);
    const isName = command.startsWith('\\operatorname') || command === '\\mathop';
    if (isName && /^[A-Za-z]{2,}$/.test(argument)) return `\\mathrm{${argument}}`;
    const isScript = /[_^]\s*$/.test(
      cursor.text.slice(0, cursor.text.lastIndexOf(command, cursor.at)),
    );
    return isScript && argument ? `{${argument}}` : ` ${argument} `;
  });
}

const accents: Record<string, string> = {
  "'": '\u0301',
  '`': '\u0300',
  '^': '\u0302',
  '"': '\u0308',
  '~': '\u0303',
  v: '\u030c',
  c: '\u0327',
  H: '\u030b',
};
const accented =
  /\{\\(['`^"~]|[vcH] )([A-Za-z])\}|\\(['`^"~]|[vcH](?![A-Za-z]))\s*(?:\{([A-Za-z])\}|([A-Za-z]))/g;

function plainProse(prose: string): string {
  if (!prose.includes('\\')) return prose;
  const plain = prose
    .replace(accented, (_, inner, first, outer, second, third) =>
      `${first ?? second ?? third}${accents[(inner ?? outer).trim()]}`.normalize('NFC'),
    )
    .replace(/\{\s*\\(?:it|em|bf|sl)(?![A-Za-z])\s*/g, '\\emph{')
    .replace(/\\item\s*\[[^\]]{0,12}\]|(\\begin\{(?:enumerate|itemize)\})\[[^\]]*\]/g, ' $1');
  return rewritten(plain, /\\ensuremath(?![A-Za-z])/g, (cursor) => {
    const formula = plainFormula(readGroup(cursor) ?? '');
    return formula.trim() ? `\\(${formula}\\)` : ' ';
  });
}

/** The displays of packages, and those whose names suggest it although nothing defines them. */
const otherDisplay =
  /\\begin\{((?:tikzcd|mathpar|CD|prooftree|dmath|[A-Za-z]+(?:equation|eqnarray|multline|align|gather))\*?)\}([^]*?)\\end\{\1\}/g;

const restored = (text: string, waiting: readonly string[]): string =>
  text.replace(/\uE000(\d+)\uE001/g, (mark, position) => waiting[position] ?? mark);

/**
 * Returns a function that writes out a library's macros in a text, drops its references and
 * citations, and gives the usual spellings of an operator's name one form. For a library with no
 * `macros`, not even empty ones, the text stays as it is.
 */
export function withMacrosExpanded(macros: string | undefined): (text: string) => string {
  if (macros === undefined) return (text) => text;
  const usable = usableMacros(macros);
  const known = new Map<string, string>();
  const formula = (latex: string): string => {
    let plain = latex.includes('\\') ? known.get(latex) : latex;
    if (plain === undefined)
      known.set(latex, (plain = plainFormula(withoutPointers(expanded(latex, usable)))));
    return plain;
  };
  return (text) => {
    // A macro in prose may have a formula in its argument, so each formula waits behind a mark.
    const waiting: string[] = [];
    let marked = '';
    let done = 0;
    for (const { latex, latexStart, start, end } of mathSpans(text)) {
      const closer = text.slice(latexStart + latex.length, end);
      const position = waiting.push(text.slice(start, latexStart) + formula(latex) + closer) - 1;
      marked += `${text.slice(done, start)}\uE000${position}\uE001`;
      done = end;
    }
    marked = (marked + text.slice(done)).replace(otherDisplay, (_whole, _name, latex) => {
      const display = `\\[${restored(formula(latex), waiting)}\\]`;
      return `\uE000${waiting.push(display) - 1}\uE001`;
    });
    return restored(plainProse(withoutPointers(expanded(marked, usable))), waiting);
  };
}
