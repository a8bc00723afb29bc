// Tells the arguments of a function from a factor in brackets.
import { habitsOf, peek, type Cursor } from './cursor.ts';
import { at, isVariable, Level, setOf, skipAtom, skipScripts } from '../lex/lexeme.ts';
import type { Expression, Script } from '../tree.ts';
import { meanings } from '../lex/vocabulary.ts';

/** Letters that name a function more often than a factor. */
const FUNCTION_LETTERS = setOf(
  String.raw`f g h F G H P O o T E \phi \varphi \psi \Phi \Psi \Gamma \zeta \chi \Theta \wp`,
);
/** Letters that name a function of a shifted variable, as in `\delta(x-y)`, and else a factor. */
const KERNEL_LETTERS = setOf(
  String.raw`u v w K V W U S Q Y J Z D \delta \theta \vartheta \eta \rho \sigma \Delta \Omega \Pi`,
);
const ARGUMENT_LETTERS = setOf(
  String.raw`x y z t s r k p q n E \tau \omega \xi \theta \phi \varphi \lambda \cdot`,
);
/** Letters that name a number more often than a function. */
const NUMBER_LETTERS = setOf(String.raw`a b c i j k m n \pi`);

/** The letter under any scripts, accents and styles; '' for a name of several letters. */
function letterOf(node: Expression | null): string | undefined {
  switch (node?.type) {
    case 'symbol':
      return node.spelling || (node.name.length > 2 && !meanings.has(node.name)) ? '' : node.name;
    case 'scripted':
      return letterOf(node.base);
    case 'group': {
      if (node.brackets[0] === '{') return letterOf(node.body);
      const sign = node.body?.type === 'chain' ? node.body.operators[0] : undefined;
      return node.brackets[0] === '(' && sign?.type === 'symbol' && sign.name === '\\circ'
        ? ''
        : undefined;
    }
    case 'text':
      return node.args.length === 3 ? '' : undefined;
    case 'command': {
      if (node.args.length > 1 || node.name === '\\sqrt') return undefined;
      const argument = node.args[0]!;
      const inner = argument.type === 'group' ? argument.body : argument;
      const isStyle = node.name.startsWith('\\math') || node.name === '\\rm';
      if (node.name === '\\mathcal' || node.name === '\\mathscr') return '';
      return inner?.type === 'product' && isStyle ? '' : letterOf(inner);
    }
    default:
      return undefined;
  }
}

/** Whether the script marks a function, as a prime or the star of `p^*` does, and is no power. */
function marksFunction({ place, value }: Script, letter: string): boolean {
  const inner = value.type === 'group' && value.brackets[0] === '{' ? value.body : value;
  if (inner?.type === 'symbol') return /^(?:['*!]|\\(?:prime|infty|sharp|#))$/.test(inner.name);
  const isInverse =
    inner?.type === 'prefix' && inner.operand.type === 'number' && inner.operand.name === '1';
  return place === 'sup' && isInverse && /^(?:[pqu]|\\(?:pi|sigma|rho|tau|iota))$/.test(letter);
}

/** Whether the brackets at the cursor start with a variable that functions are usually of. */
function shiftsVariable(cursor: Cursor, letter: string): boolean {
  const first = peek(cursor, 1);
  if (/^[xyzq]$/.test(letter)) return first.name === 't';
  // The null space and the range of a matrix.
  if (letter === 'N' || letter === 'R') return first.name === 'A' || first.name === 'T';
  if (letter === '\\delta') return first.role !== 'number' || peek(cursor, 2).role !== 'infix';
  const isVector = first.name === '\\mathbf' || first.name === '\\vec' || first.name === '{';
  return KERNEL_LETTERS.has(letter) && (isVector || ARGUMENT_LETTERS.has(first.name));
}

/**
 * Whether the brackets at the cursor hold the arguments of `callee`, or a factor. Notation does
 * not say, so this goes by habit: `f(x+1)`, `u(t)` and `B(a,b)` are calls, `x(y-z)` is a product.
 */
export function isCall(cursor: Cursor, callee: Expression): boolean {
  const { name: bracket, partner: close } = peek(cursor);
  if (bracket !== '(' && bracket !== '[' && bracket !== '\\{') return false;
  const letter = letterOf(callee);
  if (letter === undefined || letter === '\\ldots') return false;
  if (bracket === '\\{') return /^[PEFL]?$/.test(letter);
  const scripts = callee.type === 'scripted' ? callee.scripts : [];
  if (letter === '' || FUNCTION_LETTERS.has(letter)) return true;
  if (scripts.some((script) => marksFunction(script, letter))) return true;
  const { lexemes } = cursor;
  const first = cursor.index + 1;
  const isSingle = skipScripts(lexemes, skipAtom(lexemes, first, close), close) === close;
  const isPower = !isSingle && scripts.some(({ place }) => place === 'sup');
  let isSum = false;
  let isFactor = isPower && !/^[A-Z]$/.test(letter);
  for (let index = first; index < close; index = skipAtom(lexemes, index, close)) {
    const token = at(lexemes, index);
    const { level, name, role } = token;
    if ((level > Level.over && level <= Level.intersection) || name === '\\mid') return true;
    if (level === Level.sum && index > first && !/^\\[ob]/.test(name)) isSum = true;
    if (name === letter || (role === 'function' && letter === letter.toLowerCase()))
      isFactor = true;
    else if (callee.type === 'symbol' && NUMBER_LETTERS.has(letter) && bracket === '(') {
      // a(p^3) and \pi(7) are products, and a(n) and \pi(x) are calls.
      const isNumeric = role === 'number' && (letter === '\\pi' || !isSingle);
      isFactor ||=
        isNumeric ||
        name === '\\frac' ||
        name === '\\sqrt' ||
        (name === '^' && isVariable(lexemes[first]!));
    }
  }
  if (!isSum && !isFactor) return true;
  if (lexemes.slice(first, close).some(({ name }) => name === letter)) return false;
  if (callee.type === 'symbol' && habitsOf(cursor).called.has(letter)) return true;
  return !isFactor && shiftsVariable(cursor, letter);
}
