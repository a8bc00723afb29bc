// Expands ProofWiki's templates.
/** Templates that stand for fixed words. */
const phrases = new Map([
  ['iff', 'if and only if'],
  ['wrt', 'with respect to'],
  ['lhs', 'left hand side'],
  ['rhs', 'right hand side'],
  ['wlog', 'without loss of generality'],
]);

/** Editors' notes, sources and the frames of tables: none is a part of the statement. */
const silent =
  /^(begin-|end-|qed|explain|expand|refactor|missinglinks|wtd|wip|proofread|improve|questionable|mistake|finish|tidy|disambiguate|nosources|definition ?wanted|definecategory|book|article|euclid(said|defref|propref)|oeis)/;

/** The cells of an `eqn` or `axiom` row that hold mathematics, from left to right. */
const mathCells = ['ll', 'lo', 'l', 'o', 'r', 'ro', 'rr'];
const axiomCells = ['q', 'ml', 'mo', 'mr', 'm'];

/** The position after the brace that closes the one at `start`, or −1. */
function afterBraces(text: string, start: number): number {
  let depth = 0;
  for (let at = start; at < text.length; at++) {
    if (text[at] === '\\') at++;
    else if (text[at] === '{') depth++;
    else if (text[at] === '}' && --depth === 0) return at + 1;
  }
  return -1;
}

/** Splits at the bars outside braces. In a row of mathematics, only `| name =` begins a cell. */
function splitArguments(body: string, namedOnly: boolean): string[] {
  const parts = [];
  const named = /\|\s*[a-z]{1,2}\s*=/y;
  let start = 0;
  for (let at = 0; at < body.length; at++) {
    named.lastIndex = at;
    if (body[at] === '\\') at++;
    else if (body[at] === '{') at = Math.max(at, afterBraces(body, at) - 1);
    else if (body[at] === '|' && (!namedOnly || named.test(body))) {
      parts.push(body.slice(start, at));
      start = at + 1;
    }
  }
  return [...parts, body.slice(start)];
}

function expandTemplate(body: string, depth: number): string {
  const title = body.split('|', 1)[0]!.trim();
  const name = title.toLowerCase();
  if (silent.test(name)) return '';
  if (phrases.has(name)) return phrases.get(name)!;
  const isRow = name === 'eqn' || name === 'axiom';
  const cells = new Map<string, string>();
  splitArguments(body, isRow)
    .slice(1)
    .forEach((part, position) => {
      const [, key, value] = /^\s*(?:(\w+)\s*=)?([^]*)$/.exec(part)!;
      cells.set(key ?? String(position), value!.trim());
    });
  const prose = (...keys: string[]): string =>
    keys.map((key) => expand(cells.get(key) ?? '', depth + 1)).join(' ');
  if (isRow) {
    // A row with a right side and no sign is an equation.
    if (cells.get('r') && !cells.has('o')) cells.set('o', '=');
    const keys = name === 'eqn' ? mathCells : axiomCells;
    const formula = keys.flatMap((key) => cells.get(key) || []).join(' ');
    const math = formula && `$${formula.replace(/(?<!\\)\$/g, ' ').replace(/\s+/g, ' ')} $`;
    return `${prose('lc')} ${math} ${prose('t', 'c', 'cc', 'rc')}`.trim();
  }
  if (name.startsWith('tfae'))
    return `The definitions of '''${prose('def').trim()}''' are equivalent.`;
  // The data holds only the name of a page that was meant to be included here.
  if (name.startsWith('definition:'))
    return `'''${title.replace(/definition[: ]\d*|\//gi, ' ')}'''`;
  if (name === 'defof') return `Definition of ${prose('0')}`;
  if (cells.has('body')) return prose('body');
  return cells.size ? prose(...cells.keys()) : title;
}

/** Real templates nest two or three deep. Deeper ones stay as they are written. */
const deepest = 8;

function expand(text: string, depth: number): string {
  if (depth > deepest || !text.includes('{{')) return text;
  // Formulas are matched only to be passed over, since their double braces are LaTeX's own.
  const next =
    /\\\([^]*?\\\)|\\\[[^]*?\\\]|\\[^]|(\$\$?)(?:\\[^]|[^$\\])+\1|\{\{\s*[A-Za-z][\w -]+\s*[|}:]/g;
  let result = '';
  let done = 0;
  for (let found = next.exec(text); found; found = next.exec(text)) {
    if (!found[0].startsWith('{{')) continue;
    const end = afterBraces(text, found.index);
    if (end < 0) continue;
    result += text.slice(done, found.index);
    result += expandTemplate(text.slice(found.index + 2, end - 2), depth);
    next.lastIndex = done = end;
  }
  return result + text.slice(done);
}

/** Rewrites ProofWiki's `{{…}}` templates as prose, with each row of an equation between dollars. */
export function expandTemplates(text: string): string {
  // A wiki allows blank lines in a diagram, where LaTeX would take them for the end of the formula.
  const diagrams = /\$\s*\\begin\s*\{[^$]*\\end\s*\{\w+\}\s*\$/g;
  return expand(
    text.replace(diagrams, (diagram) => diagram.replace(/\s+/g, ' ')),
    0,
  );
}
