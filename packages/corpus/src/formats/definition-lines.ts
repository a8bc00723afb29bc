// Tells a line that holds only a macro's definition, in a list of formulas.
const braced = String.raw`\s*\{[^{}]*\}`;
const command = String.raw`\s*\\(?:[A-Za-z@]+(?![A-Za-z@])|[^A-Za-z@])`;
const options = String.raw`(?:\s*\[[^\]]{0,200}\]){0,2}\s*`;

/** A definition up to the brace that opens its body. */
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

export function isDefinition(line: string): boolean {
  if (!/^\s*\\(new|renew|provide|Declare|[gex]?def)/.test(line)) return false;
  const [match] = line.matchAll(definitionStart);
  return !!match && /^\s*(%|$)/.test(line.slice(groupEnd(line, match.index + match[0].length)));
}
