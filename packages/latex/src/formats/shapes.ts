// Patterns that the MathML writers look for in a semantic tree.
import type { Chain, Expression } from '../tree.ts';

export type Print = (node: Expression | null | undefined) => string;

export function unbraced(node: Expression | null | undefined): Expression | null {
  while (node?.type === 'group' && node.brackets[0] === '{') node = node.body;
  return node ?? null;
}

/** The name of a single symbol or number, in braces or not; '' for anything larger. */
export function nameOf(node: Expression | null | undefined): string {
  const inner = unbraced(node);
  return inner?.type === 'symbol' || inner?.type === 'number' ? inner.name : '';
}

export function isChainOf(chain: Chain, signs: RegExp): boolean {
  return chain.operators.every((operator) => signs.test(nameOf(operator)));
}

/** The parts that `signs` separate in `node`; `node` alone if it is no such chain. */
export function itemsOf(node: Expression | null | undefined, signs: RegExp): (Expression | null)[] {
  const inner = unbraced(node);
  if (!inner) return [];
  return inner.type === 'chain' && isChainOf(inner, signs) ? inner.operands : [inner];
}
