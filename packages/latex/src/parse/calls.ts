import { peek, type Cursor } from './cursor.ts';
import { at, Level, skipAtom } from '../lex/lexeme.ts';
import type { Expression } from '../tree.ts';

/** Letters that name a function more often than a factor. */
const FUNCTION_LETTERS = new Set(
  String.raw`f g h F G H P O o T E \phi \varphi \psi \Phi \Psi \Gamma \zeta \chi \Theta \wp`.split(
    ' ',
  ),
);

/** The letter under any scripts, accents and styles; '' for a name of several letters. */
function letterOf(node: Expression | null): string | undefined {
  switch (node?.type) {
    case 'symbol':
      return node.name;
    case 'scripted':
      return letterOf(node.base);
    case 'group':
      return node.brackets[0] === '{' ? letterOf(node.body) : undefined;
    case 'text':
      return node.args.length === 3 ? '' : undefined;
    case 'command': {
      if (node.args.length > 1 || node.name === '\\sqrt') return undefined;
      const argument = node.args[0]!;
      const inner = argument.type === 'group' ? argument.body : argument;
      const isStyle = node.name.startsWith('\\math') || node.name === '\\rm';
      return inner?.type === 'product' && isStyle ? '' : letterOf(inner);
    }
    default:
      return undefined;
  }
}

/**
 * Whether the brackets at the cursor hold the arguments of `callee`, or a factor. Notation does
 * not say, so this goes by habit: `f(x+1)`, `u(t)` and `B(a,b)` are calls, `x(y-z)` is a product.
 */
export function isCall(cursor: Cursor, callee: Expression): boolean {
  const { name: bracket, partner: close } = peek(cursor);
  if (bracket !== '(' && bracket !== '[') return false;
  const letter = letterOf(callee);
  if (letter === undefined || letter === '\\ldots') return false;
  const scripts = callee.type === 'scripted' ? callee.scripts : [];
  const isPrimed = scripts.some(({ value }) => value.type === 'symbol' && value.name === "'");
  if (letter === '' || isPrimed || FUNCTION_LETTERS.has(letter)) return true;
  const { lexemes } = cursor;
  let isFactor = scripts.some(({ place }) => place === 'sup') && close - cursor.index > 2;
  for (let index = cursor.index + 1; index < close; index = skipAtom(lexemes, index, close)) {
    const { level, name, role } = at(lexemes, index);
    if ((level > Level.over && level <= Level.intersection) || name === '\\mid') return true;
    const isSum = level === Level.sum && index > cursor.index + 1;
    if (isSum || name === letter || (role === 'function' && letter === letter.toLowerCase()))
      isFactor = true;
  }
  return !isFactor;
}
