// Content MathML for brackets and environments, and for the ranges of big operators.
import { contentName, csymbol, glyphOf } from './content-names.ts';
import { printVariable, withVariables } from './mathml-variables.ts';
import { itemsOf, nameOf, unbraced, type Print } from './shapes.ts';
import type { Binding, Expression, Group } from '../tree.ts';
import { element } from './xml.ts';

const FENCES = new Map([
  ['| |', '<abs/>'],
  ['\\mid \\mid', '<abs/>'],
  ['\\| \\|', csymbol('norm')],
  ['\\lfloor \\rfloor', '<floor/>'],
  ['\\lceil \\rceil', '<ceiling/>'],
]);
const CLOSURES = new Map([
  ['[ ]', 'closed'],
  ['[ )', 'closed-open'],
  ['[ [', 'closed-open'],
  ['( ]', 'open-closed'],
  ['] ]', 'open-closed'],
  ['] [', 'open'],
]);

export function printGroup({ brackets, body, open, close }: Group, print: Print): string {
  const fence = brackets.join(' ');
  if (brackets[0] === '{' || brackets[0] === '$' || brackets[0] === '.') return print(body);
  if (
    fence === '| |' &&
    body?.type === 'group' &&
    body.brackets[0] === '|' &&
    body.open === open + 1 &&
    body.close === close - 1
  ) {
    return element('apply', csymbol('norm'), print(body.body));
  }
  const operator = FENCES.get(fence);
  if (operator) return element('apply', operator, print(body));
  const items = itemsOf(body, /^[,;]$/);
  const closure = CLOSURES.get(fence);
  if (closure && items.length === 2)
    return `<interval closure="${closure}">${items.map(print).join('')}</interval>`;
  if (fence === '( )' || fence === '[ ]') return body ? print(body) : '<list/>';
  if (fence === '\\{ .' && body?.type === 'environment')
    return printEnvironment('cases', body.body, print);
  if (fence !== '\\{ \\}')
    return element('apply', csymbol(brackets.map(glyphOf).join('')), items.map(print).join(''));
  const sides = itemsOf(body, /^(?:[:|]|\\mid)$/);
  if (sides.length !== 2) return element('set', items.map(print).join(''));
  const [member, range] = itemsOf(sides[0], /^\\in$/);
  const condition = element('condition', print(sides[1]));
  const variable = printVariable(member);
  if (!variable) return element('set', condition, print(sides[0]));
  const domain = range ? element('domainofapplication', print(range)) : '';
  return element(
    'set',
    element('bvar', variable),
    domain,
    withVariables(condition, [member], print),
    variable,
  );
}

/** In `a &= b` the `&` only aligns, so the two cells are one statement. */
function aligned(cells: (Expression | null)[]): (Expression | null)[] {
  const joined: (Expression | null)[] = [];
  for (const cell of cells) {
    const statement = cell?.type === 'clauses' ? cell.items[0]! : cell;
    const left = joined.at(-1);
    if (left && statement?.type === 'chain' && !statement.operands[0]) {
      const whole = { ...statement, operands: statement.operands.with(0, left) };
      joined[joined.length - 1] =
        cell?.type === 'clauses' ? { ...cell, items: cell.items.with(0, whole) } : whole;
    } else if (cell) joined.push(cell);
  }
  return joined;
}

function printPiece([value, ...conditions]: (Expression | null)[], print: Print): string {
  const first = conditions[0];
  // The "if" before a condition says what <piece> says.
  const condition =
    first?.type === 'prefix' &&
    (first.operator.type === 'text' || /^[a-z]+$/.test(nameOf(first.operator)))
      ? first.operand
      : first;
  const word = nameOf(first?.type === 'text' ? first.args[1] : first);
  const isOtherwise = /^\\?(?:otherwise|else)/i.test(word);
  if (isOtherwise) return element('otherwise', print(value));
  const all = [condition, ...conditions.slice(1)].map(print);
  return element('piece', print(value), all.length > 1 ? element('list', all.join('')) : all[0]!);
}

export function printEnvironment(name: string, body: Expression | null, print: Print): string {
  const rows = itemsOf(body, /^\\\\$/)
    .filter((row) => row !== null)
    .map((row) => itemsOf(row, /^&$/));
  if (name.includes('cases') && rows.every((cells) => cells.length > 1)) {
    return element('piecewise', rows.map((cells) => printPiece(cells, print)).join(''));
  }
  if (/matrix|array|tabular/.test(name) && !name.startsWith('eqn')) {
    const matrix = element(
      'matrix',
      rows.map((cells) => element('matrixrow', cells.map(print).join(''))).join(''),
    );
    return name === 'vmatrix' ? element('apply', '<determinant/>', matrix) : matrix;
  }
  const statements = rows.flatMap(aligned).map(print);
  return statements.length === 1 ? statements[0]! : element('list', statements.join(''));
}

/** The variables that a big operator or quantifier binds, and the qualifiers after their `<bvar>`. */
interface Range {
  variables: (Expression | null)[];
  qualifiers: string[];
}

/** Adds what the script under a big operator, or a quantifier's range, says. */
function addRange(range: Range, written: Expression | null, operator: string, print: Print): void {
  const isBracketed = written?.type === 'group' && written.brackets[0] === '(';
  const node = isBracketed ? written.body : written;
  const sides = itemsOf(node, /^(?:[=<>:]|\\(?:to|in|le|ge|ne|subset|subseteq))$/);
  const variables = itemsOf(sides[0], /^,$/);
  const binds = sides.length <= 2 && variables.length > 0 && variables.every(printVariable);
  if (binds) range.variables.push(...variables);
  if (binds && sides.length === 1) return;
  const sign = binds && node?.type === 'chain' ? nameOf(node.operators[0]) : '';
  const isLimit =
    sign === (operator === '\\lim' ? '\\to' : '=') && itemsOf(sides[1], /^,$/).length === 1;
  if (isLimit) range.qualifiers.push(element('lowlimit', print(sides[1])));
  else if (sign === ':' && itemsOf(sides[1], /^\\(?:in|le|ge|ne)$|^[<>]$/).length === 1)
    range.qualifiers.push(element('domainofapplication', print(sides[1])));
  else range.qualifiers.push(element('condition', print(node)));
}

/** The x of `dx`, `\mathrm{dx}` and `d\mu(x)`, and whether the differential says more than that. */
function variableOf(item: Expression): [variable: Expression | null, saysMore: boolean] {
  if (item.type === 'symbol' && item.spelling)
    return [{ ...item, name: item.name.slice(-1), spelling: undefined }, false];
  if (item.type !== 'differential') {
    const inner = unbraced(item.type === 'command' ? item.args[0] : item);
    if (inner?.type === 'product') return [inner.items.at(-1)!, false];
    return inner && inner !== item ? variableOf(inner) : [null, true];
  }
  const { operand } = item;
  const argument = operand.type === 'call' ? operand.operand : undefined;
  return argument?.type === 'group' ? [argument.body, true] : [operand, !printVariable(operand)];
}

export function printBinding({ operator, bound, body }: Binding, print: Print): string {
  const base = operator.type === 'scripted' ? operator.base : operator;
  const scripts = operator.type === 'scripted' ? operator.scripts : [];
  const name = nameOf(base);
  const isIntegral = /int$/.test(name);
  const range: Range = { variables: [], qualifiers: [] };
  const factors = body || !isIntegral ? [print(body)] : [];
  for (const item of bound) {
    if (isIntegral) {
      const [variable, saysMore] = variableOf(item);
      if (printVariable(variable)) range.variables.push(variable);
      if (saysMore) factors.push(print(item));
    } else addRange(range, item, name, print);
  }
  const hasUpper = scripts.some(({ place }) => place === 'sup');
  for (const { place, value } of scripts.toSorted((a, b) => a.place.localeCompare(b.place))) {
    const limit = unbraced(value);
    const qualify = (tag: string): number => range.qualifiers.push(element(tag, print(limit)));
    if (place === 'sup') qualify('uplimit');
    else if (hasUpper && (isIntegral || limit?.type === 'number')) qualify('lowlimit');
    else if (isIntegral) qualify('domainofapplication');
    else addRange(range, limit, name, print);
  }
  const value =
    factors.length > 1 ? element('apply', '<times/>', ...factors) : (factors[0] ?? '<cn>1</cn>');
  const variables = range.variables.map((variable) => element('bvar', printVariable(variable)!));
  const scope =
    variables.join('') + withVariables(range.qualifiers.join('') + value, range.variables, print);
  if (name === '\\lambda') return element('lambda', scope);
  return element('apply', name ? contentName(name) : print(base), scope);
}
