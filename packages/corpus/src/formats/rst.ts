// The formulas of reStructuredText: `math` roles and directives. A dollar there is only a dollar.
import { addCell, addFormula, addProse, nothingFound, type Found } from './found.ts';

/** Directives whose body is no text. */
const codeDirectives =
  /^(code(-block|-cell)?|sourcecode|doctest|test\w+|ipython3?|jupyter-\w+|plot|raw|graphviz|(di)?graph|tikz|mermaid|productionlist|nb(in|out)put)$/;

/** The groups are all before the two dots, the directive's name and its argument. */
const directive =
  /^(\s*(?:(?:[-*+]|#\.|\d+[.)])\s+)?)\.\.\s+(?:\|[^|]+\|\s+)?([\w:.+-]+?)\s?::(?:\s+(.*))?$/;
/** Two dots begin a comment or a link's target, unless a footnote follows. */
const comment = /^\s*\.\.(\s*$|\s+(?!\[))/;
/** A literal, or interpreted text with its role before or after it. */
const inlineMarkup = /``[^]+?``(?!`)|(?::([\w.+-]+):)?(?<!\\)`([^`]+)`(?::([\w.+-]+):|(_))?/g;

const indentOf = (line: string): number => line.search(/\S/);

/** The line after the block that begins at `start` and is indented by more than `indent`. */
function blockEnd(lines: readonly string[], start: number, indent: number): number {
  let end = start;
  while (end < lines.length && (!lines[end]!.trim() || indentOf(lines[end]!) > indent)) end++;
  return end;
}

const count = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;

/** A blank line parts two equations, but not within an environment. */
function addEquations(found: Found, argument: string, body: readonly string[]): void {
  const lines = body.filter((line) => !/^\s*:(label|name|class|no-?wrap|typst\w*):/.test(line));
  let equation = '';
  for (const paragraph of [argument, ...lines].join('\n').split(/\n\s*\n/)) {
    equation += `${paragraph}\n`;
    if (count(equation, /\\begin\b/g) > count(equation, /\\end\b/g)) continue;
    addCell(found, equation);
    equation = '';
  }
  addCell(found, equation);
}

export function rstFormulas(text: string): Found {
  const found = nothingFound();
  const lines = text.replaceAll('\t', ' '.repeat(8)).split('\n');
  const mathRoles = new Set(['math']);
  let defaultRole = '';
  let paragraph = '';

  function endParagraph(): void {
    for (const [, before, content, after, link] of paragraph.matchAll(inlineMarkup)) {
      if (content && !link && mathRoles.has(before ?? after ?? defaultRole))
        addFormula(found, content);
    }
    paragraph = '';
  }

  for (let at = 0; at < lines.length;) {
    const line = lines[at++]!;
    const [, lead = '', given, argument = ''] = directive.exec(line) ?? [];
    const name = given?.toLowerCase();
    const bodyBelow = (indent: number): string[] =>
      lines.slice(at, (at = blockEnd(lines, at, indent)));
    if (name || !line.trim()) endParagraph();
    if (name === 'math') {
      addEquations(found, argument, bodyBelow(lead.length));
    } else if (name && codeDirectives.test(name)) {
      const body = bodyBelow(lead.length).join('\n');
      if (name === 'raw' && /\blatex\b/.test(argument)) addProse(found, body);
    } else if (name === 'default-role') {
      defaultRole = argument.trim();
    } else if (name === 'role') {
      const role = /^([\w.+-]+)\s*\(math\)/.exec(argument)?.[1];
      if (role) mathRoles.add(role);
    } else if (name) {
      paragraph = `${argument}\n`;
    } else if (!paragraph && comment.test(line)) {
      // Two dots alone before a blank line only part two blocks.
      if (line.trim() !== '..' || lines[at]?.trim()) bodyBelow(indentOf(line));
    } else if (!paragraph && /^\s*>>> /.test(line)) {
      while (lines[at]?.trim()) at++;
    } else if (line.trim()) {
      paragraph += `${line}\n`;
      const opensLiteral = /(^|[^:])::\s*$/.test(line) && !lines[at]?.trim();
      if (opensLiteral) {
        endParagraph();
        bodyBelow(/^\s*((?:[-*+]|#\.|\d+[.)])\s+)?/.exec(line)![0].length);
      }
    }
  }
  endParagraph();
  return found;
}
