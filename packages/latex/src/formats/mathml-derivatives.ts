// Content MathML for derivatives in Leibniz's notation: `\frac{dy}{dx}` and `\frac{\partial}{\partial x}f`.
import { printVariable, withVariables } from './mathml-variables.ts';
import { itemsOf, nameOf, unbraced, type Print } from './shapes.ts';
import type { Expression } from '../tree.ts';
import { element } from './xml.ts';

type Node = Expression | null;

/** The factors of a numerator or denominator, with each d and ∂ as one of them. */
function factorsOf(side: Node): Expression[] {
  const node = unbraced(side);
  if (!node) return [];
  if (node.type === 'product') return node.items.flatMap(factorsOf);
  if (node.type === 'symbol' && /^\\d[a-z]$/.test(node.name) && node.spelling)
    return [...node.name.slice(1)].map((name) => ({ ...node, name, spelling: undefined }));
  const isApplied = node.type === 'prefix' || node.type === 'call' || node.type === 'differential';
  return isApplied && signOf(node.operator) ? [node.operator, ...factorsOf(node.operand)] : [node];
}

/** The sign of a derivative in any style, and the order written on it. */
function signOf(factor: Node | undefined): { isPartial: boolean; order?: Expression } | undefined {
  const node = unbraced(factor);
  if (node?.type === 'scripted') {
    const [script, other] = node.scripts;
    const sign = script!.place === 'sup' && !other ? signOf(node.base) : undefined;
    return sign && { ...sign, order: script!.value };
  }
  if (node?.type === 'text') return node.args.length === 3 ? signOf(node.args[1]) : undefined;
  if (node?.type === 'prefix' && nameOf(node.operator) === '\\rm') return signOf(node.operand);
  if (node?.type === 'command')
    return /^\\(?:math(?:rm|it|op)|rm|operatorname)$/.test(node.name)
      ? signOf(node.args[0])
      : undefined;
  const name = nameOf(node);
  return /^(?:d|\\(?:partial|dd?|rd|ud|diff?))$/.test(name)
    ? { isPartial: name === '\\partial' }
    : undefined;
}

/** The numerator and denominator of a fraction, however it is written. */
function sidesOf(fraction: Expression): Node[] {
  const node = unbraced(fraction);
  return node?.type === 'command' && node.name === '\\frac'
    ? node.args
    : itemsOf(node, /^(?:\/|\\over)$/);
}

/** The x and the 2 of `dx^2`. */
function splitDegree(factor: Expression): [variable: Expression, degree?: Expression] {
  if (factor.type !== 'scripted' || !factor.base) return [factor];
  const power = factor.scripts.find(({ place, marker }) => place === 'sup' && marker !== null);
  const scripts = factor.scripts.filter((script) => script !== power);
  return [scripts.length > 0 ? { ...factor, scripts } : factor.base, power?.value];
}

/** `fraction` as a derivative, of `operand` if that stands after it. Undefined if it is none. */
export function printDerivative(
  fraction: Expression,
  operand: Expression | undefined,
  print: Print,
): string | undefined {
  const sides = sidesOf(fraction);
  if (sides.length !== 2) return undefined;
  const [top, ...above] = factorsOf(sides[0]!);
  const sign = signOf(top);
  if (!sign || (operand && above.length > 0)) return undefined;
  const below = factorsOf(sides[1]!);
  const variables: [Expression, Expression?][] = [];
  for (let index = 0; index < below.length; index += 2) {
    const [own, factor] = [signOf(below[index]), below[index + 1]];
    if (own?.isPartial !== sign.isPartial || !factor) return undefined;
    // In a first derivative, the script of \partial x^i is an index.
    const [variable, degree = own.order] = sign.order ? splitDegree(factor) : [factor];
    if (!printVariable(variable)) return undefined;
    variables.push([variable, degree]);
  }
  if (variables.length === 0) return undefined;
  const bound = variables.map(([variable, degree]) =>
    element('bvar', printVariable(variable)!, degree ? element('degree', print(degree)) : ''),
  );
  const isPartial = sign.isPartial || variables.length > 1;
  const total = sign.order && variables.length > 1 ? element('degree', print(sign.order)) : '';
  const body =
    above.length > 1
      ? element('apply', '<times/>', ...above.map(print))
      : print(above[0] ?? operand);
  const scope = withVariables(
    body,
    variables.map(([variable]) => variable),
    print,
  );
  return element('apply', isPartial ? '<partialdiff/>' : '<diff/>', ...bound, total, scope);
}
