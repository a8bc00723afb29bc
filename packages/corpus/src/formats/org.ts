// The formulas of Org files, outside source blocks, comments, drawers and verbatim text.
import { addFormula, addProse, nothingFound, type Found } from './found.ts';

const blockStart = /^\s*#\+begin_(src|example|comment|export(?!\s+latex))\b/i;
const drawerStart = /^\s*:(properties|logbook):\s*$/i;
/** A comment, a line of fixed width, or a keyword such as a table's `#+TBLFM`. */
const hiddenLine = /^\s*(#(\s|$)|:(\s|$)|#\+)/;
const keywordWithText = /^\s*#\+(?:title|subtitle|caption|latex):(.*)/i;
const definitionInHeader = /^\s*#\+latex_header(?:_extra)?:\s*(\\(?:new|renew|def|Declare).*)/i;

const marked = (mark: string): string =>
  String.raw`(?<=^|[\s({'"-])${mark}[^\s${mark}](?:[^\n${mark}]{0,300}[^\s${mark}])?${mark}(?=$|[\s.,;:!?')}"[-])`;

/** Verbatim text, code, a link's address and inline source. */
const literal = new RegExp(
  [
    String.raw`(?<=^|[\s({'"-])=(?=\S)[^\n]{1,300}?(?<=\S)=(?=$|[\s.,;:!?')}"[-])`,
    marked('~'),
    String.raw`\[\[[^\]\n]{1,500}\]`,
    String.raw`src_\w+(?:\[[^\]\n]*\])?\{[^}\n]*\}`,
  ].join('|'),
);

/** The line after what begins at `start` and is not exported, if it takes several lines. */
function hiddenEnd(lines: readonly string[], start: number): number | undefined {
  const line = lines[start]!;
  const nextMatch = (pattern: RegExp): number => {
    let at = start + 1;
    while (at < lines.length && !pattern.test(lines[at]!)) at++;
    return at;
  };
  const stars = /^(\*+) +(?:[A-Z]+ +)?COMMENT\b/.exec(line)?.[1];
  if (stars) return nextMatch(new RegExp(`^\\*{1,${stars.length}} `));
  const block = blockStart.exec(line)?.[1];
  if (!block && !drawerStart.test(line)) return undefined;
  // A headline ends a block that was never closed.
  const end = nextMatch(new RegExp(`^\\*+ |^\\s*${block ? `#\\+end_${block}` : ':end:'}`, 'i'));
  return lines[end]?.startsWith('*') ? end : end + 1;
}

export function orgFormulas(text: string): Found {
  const found = nothingFound();
  const lines = text.split('\n');
  const shown: string[] = [];
  for (let at = 0; at < lines.length;) {
    const line = lines[at]!;
    const end = hiddenEnd(lines, at);
    const definition = definitionInHeader.exec(line)?.[1];
    if (definition) addFormula(found, definition);
    if (end !== undefined) shown.push('');
    else shown.push(hiddenLine.test(line) ? (keywordWithText.exec(line)?.[1] ?? '') : line);
    at = end ?? at + 1;
  }
  addProse(found, shown.join('\n'), literal);
  return found;
}
