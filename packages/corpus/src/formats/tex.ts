import { LatexError, readMacros } from '@mathlens/latex';
import type { TextChunks } from '../documents/decoding.ts';
import { addProse, nothingFound, type Found } from './found.ts';
import { wholeParagraphs } from './paragraphs.ts';

/** What is not typeset as LaTeX, up to its end: comments, code, addresses and drawings. */
const hidden = new RegExp(
  [
    String.raw`\\begin\{(verbatim\*?|Verbatim|lstlisting|minted|comment|asy|tikzpicture|filecontents\*?)\}`,
    String.raw`\\iffalse\b(?<!\\let\s*\\[A-Za-z@]+[\s=]*\\iffalse)`,
    String.raw`\\(?:verb\*?|lstinline)([^A-Za-z\s{[]).*?\2`,
    String.raw`\\(?:url|href)\{[^{}\n]*\}`,
    String.raw`^[ \t]*%.*\n`,
    String.raw`%.*`,
    String.raw`\\[\\%]`,
  ].join('|'),
  'gm',
);

/** Returns a function that takes the hidden parts out of one chunk after another. */
function visibleText(): (chunk: string) => string {
  let awaited: RegExp | undefined;
  return (chunk) => {
    let text = '';
    for (let at = 0; at < chunk.length;) {
      const pattern = awaited ?? hidden;
      pattern.lastIndex = at;
      const match = pattern.exec(chunk);
      if (!awaited) text += chunk.slice(at, match?.index);
      if (!match) break;
      at = match.index + match[0].length;
      if (awaited) awaited = undefined;
      else if (match[1]) awaited = new RegExp(`\\\\end\\{${match[1].replace('*', '\\*')}\\}`, 'g');
      else if (match[0] === '\\iffalse') awaited = /\\(fi|else)\b/g;
      else if (/^\\[\\%]/.test(match[0])) text += match[0];
    }
    return text;
  };
}

const braced = String.raw`\s*\{[^{}]*\}`;
const command = String.raw`\s*\\(?:[A-Za-z@]+(?![A-Za-z@])|[^A-Za-z@])`;
const options = String.raw`(?:\s*\[[^\]]{0,200}\]){0,2}\s*`;

/** A definition up to the brace that opens its body. The groups are a macro's name, in two spellings. */
const definitionStart = new RegExp(
  [
    String.raw`\\(?:(?:new|renew|provide)command|Declare(?:MathOperator|RobustCommand|PairedDelimiter))\*?(${braced}|${command})${options}(?=\{)`,
    String.raw`\\[gex]?def(${command})[^{}\n]{0,80}\n?(?=\{)`,
    String.raw`\\(?:re)?newenvironment\*?${braced}${options}(?=\{)`,
  ].join('|'),
  'g',
);

/** The place after the group that opens at or after `start`. */
function groupEnd(text: string, start: number): number {
  const marks = /\\.|[{}]/g;
  marks.lastIndex = start;
  let depth = 0;
  for (let mark = marks.exec(text); mark; mark = marks.exec(text)) {
    if (mark[0] === '{') depth++;
    else if (mark[0] === '}' && --depth <= 0) return marks.lastIndex;
  }
  return text.length;
}

const hasTwoBodies = /^\\((re)?newenvironment|DeclarePairedDelimiter)/;

export function isDefinition(line: string): boolean {
  if (!/^\s*\\(new|renew|provide|Declare|[gex]?def)/.test(line)) return false;
  const [match] = line.matchAll(definitionStart);
  return !!match && /^\s*(%|$)/.test(line.slice(groupEnd(line, match.index + match[0].length)));
}

/** A preamble may hold TeX that is beyond the parser, and that must not cost the formulas. */
function isSound(definition: string): boolean {
  try {
    return readMacros(definition).size > 0;
  } catch (error) {
    if (error instanceof LatexError) return false;
    throw error;
  }
}

const delimiterOnly = /^\s*(\\(begin|end)\s*\{[A-Za-z]+\*?\}|\\[[\]()]|\$\$)\s*$/;

/**
 * A document's formulas, each with the definitions made up to then. Shorthands for delimiters, such
 * as `\be` for `\begin{equation}`, are written out, since no formula could be found otherwise.
 */
export async function* texFormulas(chunks: TextChunks): AsyncGenerator<Found> {
  const visible = visibleText();
  const shorthands = new Map<string, string>();
  let macros = '';
  const foundIn = (prose: string): Found => {
    const found = { ...nothingFound(), macros: macros || undefined };
    const written = prose.replace(/\\(?:[A-Za-z]+|.)/g, (name) => shorthands.get(name) ?? name);
    addProse(found, written);
    return found;
  };

  for await (const chunk of wholeParagraphs(chunks)) {
    const [text = '', afterEnd] = visible(chunk).split('\\end{document}');
    let prose = '';
    let at = 0;
    for (const match of text.matchAll(definitionStart)) {
      if (match.index < at) continue;
      prose += text.slice(at, match.index);
      // A paragraph that has ended keeps the meanings that it was written under.
      const ended = prose.lastIndexOf('\n\n');
      if (ended >= 0) yield foundIn(prose.slice(0, ended));
      prose = prose.slice(Math.max(0, ended + 1));

      const bodyStart = match.index + match[0].length;
      at = groupEnd(text, bodyStart);
      const name = (match[1] ?? match[2])?.replace(/[{}\s]/g, '');
      const body = text.slice(bodyStart + 1, at - 1);
      if (hasTwoBodies.test(match[0])) at = groupEnd(text, at);
      const definition = text.slice(match.index, at);
      if (name && delimiterOnly.test(body)) shorthands.set(name, body);
      else if (name && isSound(definition)) macros += `${definition}\n`;
    }
    yield foundIn(prose + text.slice(at));
    if (afterEnd !== undefined) return;
  }
}
