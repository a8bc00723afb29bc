// Takes out of a statement or a heading what is not its text.
import { readGroup, readOption, rewritten, type Cursor } from './syntax.ts';

const withArgument =
  'label|zlabel|uses|proves|lean|rocq|discussion|index|glossary|todo|marginpar|thanks|pushQED';
const bare =
  'leanok|rocqok|popQED|notready|mathlibok|qed|qedhere|noindent|ignorespaces|leavevmode|phantomsection';
const notText = new RegExp(
  String.raw`\\(?:(${withArgument}|texorpdfstring)|${bare})(?![A-Za-z])|\\begin\{(slogan|reference|history)\}[^]*?\\end\{\2\}`,
  'g',
);

/** Marks what was taken out, so that a line that held nothing else leaves no blank line. */
const gone = '\0';

/** What sets a statement's type, or starts its list on a new line. */
const leadingLayout =
  /^(?:[\s\0~]|\\[ \n\\](?!\[)|\\(?:rm|em|it|sl|upshape|itshape|normalfont|hfill|newline|par)(?![A-Za-z])|\\mbox\{\s*\}|\$ \$)+/;

function markGone(cursor: Cursor, [, command]: RegExpExecArray): string {
  if (!command) return gone;
  readOption(cursor);
  const argument = readGroup(cursor) ?? '';
  if (command !== 'texorpdfstring') return gone;
  readGroup(cursor);
  return argument;
}

export function textOf(source: string): string {
  let text = rewritten(source, notText, markGone);
  text = text.replace(leadingLayout, '');
  if (text.includes(gone)) {
    text = text
      .replace(/\n[ \t]*\0[ \t\0]*(?=\n|$)/g, '')
      .replace(/(\\[A-Za-z]+)\0+(?=[A-Za-z])/g, '$1 ')
      .replaceAll(gone, '');
  }
  // A control space at the end must not leave its backslash.
  const trimmed = text.trimEnd();
  return /(?<!\\)\\$/.test(trimmed.slice(-2)) ? trimmed.slice(0, -1).trimEnd() : trimmed;
}

export function titleOf(source: string): string {
  const title = textOf(source)
    .replace(/\\\\(?:\[[^\]]*\])?/g, ' ')
    .replace(/\s+/g, ' ')
    .trim();
  // Braces protect a bracket within an option.
  const cursor = { text: title, at: 0 };
  const inner = readGroup(cursor);
  return inner !== undefined && cursor.at === title.length ? inner.trim() : title;
}
