// Content MathML for brackets and environments, and for the ranges of big operators.
import { contentName, csymbol, glyphOf } from './content-names.ts';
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
  if (member?.type !== 'symbol') return element('set', condition, print(sides[0]));
  const domain = range ? element('domainofapplication', print(range)) : '';
  return element('set', element('bvar', print(member)), domain, condition, print(member));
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
    first?.type === 'prefix' && first.operator.type === 'text' ? first.operand : first;
  const isOtherwise = first?.type === 'text' && /^(?:otherwise|else)/i.test(nameOf(first.args[1]));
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

/** The qualifiers that the script under a big operator, or a quantifier's range, stands for. */
function printRange(range: Expression | null, operator: string, print: Print): string {
  const sides = itemsOf(range, /^(?:[=<>]|\\(?:to|in|le|ge|ne|subset|subseteq))$/);
  if (sides.length === 2 && range?.type === 'chain') {
    const variables = itemsOf(sides[0], /^,$/);
    if (
      variables.every((variable) => variable?.type === 'symbol' || variable?.type === 'scripted')
    ) {
      const bound = variables.map((variable) => element('bvar', print(variable))).join('');
      const startsAt = nameOf(range.operators[0]) === (operator === '\\lim' ? '\\to' : '=');
      return (
        bound +
        (startsAt ? element('lowlimit', print(sides[1])) : element('condition', print(range)))
      );
    }
  }
  return element(range?.type === 'symbol' ? 'bvar' : 'condition', print(range));
}

export function printBinding({ operator, bound, body }: Binding, print: Print): string {
  const base = operator.type === 'scripted' ? operator.base : operator;
  const scripts = operator.type === 'scripted' ? operator.scripts : [];
  const name = nameOf(base);
  const isIntegral = /int$/.test(name);
  const qualifiers = bound.map((item) => {
    if (item.type === 'differential') return element('bvar', print(item.operand));
    if (isIntegral) return element('bvar', print(item));
    return itemsOf(item, /^,$/)
      .map((variable) => printRange(variable, name, print))
      .join('');
  });
  const hasUpper = scripts.some(({ place }) => place === 'sup');
  for (const { place, value } of scripts.toSorted((a, b) => a.place.localeCompare(b.place))) {
    const limit = unbraced(value);
    if (place === 'sup') qualifiers.push(element('uplimit', print(limit)));
    else if (hasUpper && (isIntegral || limit?.type === 'number'))
      qualifiers.push(element('lowlimit', print(limit)));
    else if (isIntegral) qualifiers.push(element('domainofapplication', print(limit)));
    else qualifiers.push(printRange(limit, name, print));
  }
  const integrand = !body && isIntegral ? '<cn>1</cn>' : print(body);
  return element('apply', name ? contentName(name) : print(base), qualifiers.join(''), integrand);
}
