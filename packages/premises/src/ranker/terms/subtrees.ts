// The terms by which formulas are matched: their symbols and their operator subtrees.
import { LatexError, parse, proofWikiMacros, type Expression } from '@mathlens/latex';
import { symbolsOf, unsized } from '../../library/tokens.ts';

/** An operator tree without the layout: no parentheses, and one spelling for synonyms. */
interface Node {
  label: string;
  variable: boolean;
  children: Node[];
  size: number;
}

export interface FormulaTerms {
  symbols: string[];
  subtrees: string[];
}

const variableName =
  /^(?:[a-zA-Z]|\\(?:var)?(?:alpha|beta|gamma|delta|epsilon|theta|kappa|lambda|mu|nu|xi|rho|sigma|tau|phi|chi|psi|omega))$/;
const grouping = /^[(){}.]$/;

function node(label: string, parts: (Node | undefined)[]): Node {
  const children = parts.filter((part) => part !== undefined);
  const size = children.reduce((sum, child) => sum + child.size, 1);
  return { label, variable: false, children, size };
}

/** `\sum` for `\sum_{k=1}^n`. */
function stem(tree: Node): Node {
  return /^(?:pre)?su[bp]$/.test(tree.label) && tree.children[0] ? stem(tree.children[0]) : tree;
}

function variable(label: string): Node {
  return { ...node(label, []), variable: true };
}

function simplifyEach(
  parts: readonly (Expression | null)[],
  names: string[],
): (Node | undefined)[] {
  return parts.map((part) => simplify(part, names));
}

function applied(operator: Expression, operands: (Expression | null)[], names: string[]): Node {
  const head = simplify(operator, names);
  const simplified = simplifyEach(operands, names);
  if (!head || head.variable) return node('call', [head, ...simplified]);
  return node(stem(head).label, [head.size > 1 ? head : undefined, ...simplified]);
}

/** Also writes the canonical name of each token that has one into `names`. */
function simplify(expression: Expression | null, names: string[]): Node | undefined {
  if (!expression) return undefined;
  switch (expression.type) {
    case 'number':
    case 'symbol':
      names[expression.token] = expression.name;
      // However a name such as Hom is spelt, it is one symbol.
      for (const token of expression.rest ?? []) names[token] = '';
      return variableName.test(expression.name)
        ? variable(expression.name)
        : node(expression.name, []);
    case 'group':
    case 'environment': {
      const body = simplify(expression.body, names);
      return grouping.test(expression.brackets[0]) ? body : node(expression.brackets[0], [body]);
    }
    case 'command':
    case 'text': {
      const name = expression.name.replace(/^\\[dtc](?=frac|binom)/, '\\');
      names[expression.token] = name;
      const args = simplifyEach(expression.args, names);
      // ℝ and ℕ are constants, though their letters look like variables.
      if (name === '\\mathbb') return node(`${name} ${args[0]?.label}`, []);
      const styled = /^\\math(?:cal|bf|scr|frak)$/.test(name) && args[0]?.variable;
      return styled ? variable(`${name} ${args[0]!.label}`) : node(name, args);
    }
    case 'scripted':
      return expression.scripts.reduce(
        (base, { place, value }) => {
          const script = simplify(value, names);
          const indexed = place === 'sub' && base?.variable && script?.size === 1;
          return indexed ? variable(`${base.label}_${script.label}`) : node(place, [base, script]);
        },
        simplify(expression.base, names),
      );
    case 'chain': {
      const operators = simplifyEach(expression.operators, names).map(
        (operator) => operator?.label,
      );
      return node([...new Set(operators)].join(''), simplifyEach(expression.operands, names));
    }
    case 'binding':
      return applied(expression.operator, [expression.body, ...expression.bound], names);
    case 'product':
    case 'clauses':
      return node(expression.type, simplifyEach(expression.items, names));
    default:
      return applied(expression.operator, [expression.operand], names);
  }
}

/** Cut off below `depth`, with the variables numbered in order of first use. */
function print({ label, variable, children }: Node, depth: number, seen: string[]): string {
  if (variable) {
    if (!seen.includes(label)) seen.push(label);
    return `?${seen.indexOf(label) + 1}`;
  }
  if (!children.length || depth === 0) return label;
  return `${label}(${children.map((child) => print(child, depth - 1, seen)).join(' ')})`;
}

const largestSubtree = 40;

function collect(tree: Node, subtrees: string[]): void {
  if (tree.variable) return;
  const depths = tree.size > largestSubtree ? [0] : [0, 1, 2, 3, Infinity];
  for (const term of new Set(depths.map((depth) => print(tree, depth, [])))) subtrees.push(term);
  for (const child of tree.children) {
    if (!child.variable) subtrees.push(`${tree.label} > ${child.label}`);
    collect(child, subtrees);
  }
}

const meaningful = (symbol: string): boolean => symbol !== '' && !grouping.test(symbol);

/**
 * A formula's symbols in order, and its operator subtrees with the variables renamed, so that
 * `a + b = b + a` matches `x + y = y + x` but not `x + y = x + y`.
 */
export function formulaTerms(latex: string): FormulaTerms {
  try {
    const { tokens, root } = parse(latex, { macros: proofWikiMacros });
    const names = tokens.map(({ text }) => unsized(text));
    const tree = simplify(root, names);
    const subtrees: string[] = [];
    if (tree) collect(tree, subtrees);
    return { symbols: names.filter(meaningful), subtrees };
  } catch (error) {
    if (!(error instanceof LatexError)) throw error;
    return { symbols: symbolsOf(latex).filter(meaningful), subtrees: [] };
  }
}
