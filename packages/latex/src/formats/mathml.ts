// Writes a semantic tree as Content MathML.
import { contentName, csymbol, operandName, plainScript } from './content-names.ts';
import type { Token } from '../lex/lexeme.ts';
import { printBinding, printEnvironment, printGroup } from './mathml-containers.ts';
import { printDerivative } from './mathml-derivatives.ts';
import { isChainOf, itemsOf, nameOf, unbraced, type Print } from './shapes.ts';
import type {
  Application,
  Chain,
  Command,
  Expression,
  Script,
  Scripted,
  SemanticTree,
  Sequence,
} from '../tree.ts';
import { meanings } from '../lex/vocabulary.ts';
import { element, escapeXml } from './xml.ts';

interface Printer {
  tokens: Token[];
  print: Print;
  /** How many operands have been given an id. */
  shared: number;
}

/** The semantic tree as Content MathML 3, on one line. */
export function toMathml({ latex, tokens, root }: SemanticTree): string {
  const printer: Printer = { tokens, shared: 0, print: (node) => printNode(printer, node) };
  return `<math xmlns="http://www.w3.org/1998/Math/MathML" alttext="${escapeXml(latex)}">${printer.print(root)}</math>`;
}

const apply = (...parts: string[]): string => element('apply', parts.join(''));

function printNode(printer: Printer, node: Expression | null | undefined): string {
  const { print } = printer;
  if (!node) return csymbol('absent');
  switch (node.type) {
    case 'number':
      return element('cn', escapeXml(node.name));
    case 'symbol': {
      const script = plainScript(printer.tokens[node.token]!.text);
      if (script === undefined) return operandName(node.name);
      return element(/^[-+]?\d+$/.test(script) ? 'cn' : 'ci', script);
    }
    case 'group':
      return printGroup(node, print);
    case 'environment':
      return printEnvironment(node.brackets[0].slice('\\begin{'.length, -1), node.body, print);
    case 'text':
      return printText(printer, node);
    case 'command':
      return printDerivative(node, undefined, print) ?? printCommand(printer, node);
    case 'scripted': {
      const isIndexed = node.scripts.some(({ place }) => place === 'sub');
      const base = isIndexed ? printName(node.base, print) : print(node.base);
      return printScripts(base, node.scripts, print);
    }
    case 'chain':
      return printDerivative(node, undefined, print) ?? printChain(printer, node);
    case 'binding':
      return printBinding(node, print);
    case 'call':
      return printCall(node, print);
    case 'product':
      return printProduct(node, print);
    case 'clauses': {
      const [first, ...rest] = node.items;
      const clauses = rest.filter((item) => !/^[.,;?]$/.test(nameOf(item)));
      return clauses.length === 0
        ? print(first)
        : apply(csymbol('clauses'), print(first), clauses.map(print).join(''));
    }
    default:
      if (node.type === 'postfix' && node.operator.type === 'scripted') {
        const limits = node.operator.scripts.map(({ value }) => print(value));
        return apply(csymbol('evaluated-at'), print(node.operand), limits.join(''));
      }
      if (node.type === 'differential' && node.operator.type !== 'scripted')
        return apply(csymbol('differential'), print(node.operand));
      return (
        (node.type === 'prefix'
          ? printDerivative(node.operator, node.operand, print)
          : undefined) ?? apply(printOperator(node.operator, print), print(node.operand))
      );
  }
}

/** An operator that has its operands. */
function printOperator(node: Expression, print: Print): string {
  if (node.type === 'scripted' && node.base)
    return printScripts(printOperator(node.base, print), node.scripts, print);
  const inner = unbraced(node.type === 'command' && WRAPPERS.test(node.name) ? node.args[0] : node);
  return inner?.type === 'symbol' ? contentName(inner.name) : print(node);
}

/** What is called or indexed. The π of `\pi(x)` and `\pi_1` is not the number. */
function printName(node: Expression | null, print: Print): string {
  return nameOf(node) === '\\pi' ? element('ci', 'π') : print(node);
}

const WRAPPERS = /^\\(?:math(?:op|bin|rel|ord|open|close)|smash|boxed)$/;

function printText({ tokens, print }: Printer, { args }: Command): string {
  const parts: string[] = [];
  let words: string[] = [];
  const endWords = (): void => {
    if (words.length > 0) parts.push(element('ci', escapeXml(words.join(' '))));
    words = [];
  };
  for (const part of args) {
    if (part.type !== 'symbol' && part.type !== 'number') {
      endWords();
      parts.push(print(part));
    } else if (part.name !== '{' && part.name !== '}') words.push(tokens[part.token]!.text);
  }
  endWords();
  return parts.length === 1 ? parts[0]! : apply(csymbol('text'), parts.join(''));
}

const NUMBER_SETS: Record<string, string> = {
  N: 'naturalnumbers',
  Z: 'integers',
  Q: 'rationals',
  R: 'reals',
  C: 'complexes',
};

function printCommand({ print }: Printer, { name, args }: Command): string {
  const argument = unbraced(args.at(-1));
  if (name === '\\sqrt' && args[0]?.type === 'group' && args.length === 2) {
    return apply('<root/>', element('degree', print(args[0].body)), print(argument));
  }
  if (name === '\\mathbb' && Object.hasOwn(NUMBER_SETS, nameOf(argument)))
    return `<${NUMBER_SETS[nameOf(argument)]}/>`;
  if (/^\\(?:operatorname|mathrm|mathit|mathop|rm)$/.test(name)) {
    const letters = (argument?.type === 'product' ? argument.items : [argument]).map(nameOf);
    if (letters.every((letter) => /^[A-Za-z]+$/.test(letter)))
      return element('ci', letters.join(''));
  }
  if (/^\\(?:p?matrix|cases|array|eqalign|substack)$/.test(name))
    return printEnvironment(name.slice(1), argument, print);
  if (WRAPPERS.test(name)) return print(argument);
  const operands = name === '\\cfrac' ? args.slice(-2) : args;
  return apply(contentName(name), ...operands.map(print));
}

/** The `!` of the functor `j_{U!}` is no factorial, as that of `x_{n!}` is. */
function isShriek(base: string, { operator, operand }: Application): boolean {
  const isMap = /^<ci>[f-jpquπι]<\/ci>$/.test(base);
  return isMap && nameOf(operator) === '!' && !/^[kmn]$/.test(nameOf(operand));
}

function printScripts(base: string, scripts: Script[], print: Print): string {
  // An index belongs to the name, whichever script is written first.
  for (const { place, value } of scripts.toSorted(
    (a, b) => Number(b.place === 'sub') - Number(a.place === 'sub'),
  )) {
    const name = nameOf(value);
    const inner = unbraced(value);
    if (place === 'sub' && inner?.type === 'postfix' && isShriek(base, inner))
      base = apply(csymbol('subscript'), base, apply(csymbol('!'), print(inner.operand)));
    else if (place !== 'sup')
      base = apply(
        csymbol(place === 'presup' ? 'presuperscript' : `${place}script`),
        base,
        print(value),
      );
    else if (/^(?:['″‴]|\\prime)$/.test(name))
      base = apply(contentName(name === '\\prime' ? "'" : name), base);
    else if (name === '\\circ') base = apply(csymbol('°'), base);
    else if (name === '\\top' || name === '\\intercal') base = apply('<transpose/>', base);
    else {
      const role = meanings.get(name)?.role;
      const isLabel =
        role === 'infix' || role === 'postfix' || /^(?:\*\*|\\(?:dagger|#|sharp|flat))$/.test(name);
      base = apply(
        isLabel ? csymbol('superscript') : '<power/>',
        base,
        isLabel ? csymbol(name.replace('\\', '')) : print(value),
      );
    }
  }
  return base;
}

function isMinusOne(node: Expression | null): boolean {
  return node?.type === 'prefix' && nameOf(node.operator) === '-' && nameOf(node.operand) === '1';
}

function printCall({ operator, operand }: Application, print: Print): string {
  const inner = unbraced(operand);
  const isBracketed = inner?.type === 'group' && /^(?:\(\)|\[\])$/.test(inner.brackets.join(''));
  const args = (isBracketed ? itemsOf(inner.body, /^[,;]$/) : [operand]).map(print).join('');
  if (operator.type !== 'scripted' || !operator.base)
    return apply(printName(operator, print), args);
  const { base, scripts }: Scripted = operator;
  const sub = scripts.find(({ place }) => place === 'sub');
  const sup = scripts.find(({ place, marker }) => place === 'sup' && marker !== null);
  const isNamed = meanings.get(nameOf(base))?.role === 'function';
  const inverts = sup !== undefined && isMinusOne(unbraced(sup.value));
  // \sin^2 x is a power of the value, and \log_2 x has a base.
  const raised = isNamed && !inverts ? sup : undefined;
  const logBase = nameOf(base) === '\\log' ? sub : undefined;
  const rest = scripts.filter(
    (script) => script !== raised && script !== logBase && !(inverts && script === sup),
  );
  const name = printScripts(printName(base, print), rest, print);
  const call = apply(
    inverts ? apply('<inverse/>', name) : name,
    logBase ? element('logbase', print(logBase.value)) : '',
    args,
  );
  return raised ? apply('<power/>', call, print(raised.value)) : call;
}

function printProduct({ items }: Sequence, print: Print): string {
  const [first, second] = items;
  let operator = '<times/>';
  if (items.length === 2 && first?.type === 'number' && second?.type === 'command') {
    const isNumeric = second.args.every((part) => /^\d+$/.test(nameOf(part)));
    if (isNumeric && second.name === '\\frac' && !first.name.includes('.')) operator = '<plus/>';
    if (isNumeric && second.name === '\\overline' && first.name.includes('.'))
      operator = csymbol('repeating-decimal');
  }
  return apply(operator, items.map(print).join(''));
}

const ASSOCIATIVE = /^<(?:plus|times|and|or|union|intersect|compose|eq|lt|gt|leq|geq|subset)\/>$/;

function printChain(printer: Printer, chain: Chain): string {
  const { print } = printer;
  if (isChainOf(chain, /^[,;]$/)) return element('list', chain.operands.map(print).join(''));
  if (isChainOf(chain, /^(?:&|\\\\)$/)) return printEnvironment('align', chain, print);
  const names = chain.operators.map(nameOf);
  const operators = chain.operators.map((operator, index) => {
    if (names[index] === '\\over') return '<divide/>';
    // The star of f_{i*} multiplies nothing.
    const isFragment = !chain.operands[index] || !chain.operands[index + 1];
    if (isFragment && names[index] === '*') return csymbol('*');
    return names[index] === '\\choose' ? csymbol('binom') : printOperator(operator, print);
  });
  const operands = chain.operands.map(print);
  if (
    operators.length === 1 ||
    (ASSOCIATIVE.test(operators[0]!) && new Set(operators).size === 1)
  ) {
    return apply(operators[0]!, operands.join(''));
  }
  if (names.every((name) => meanings.get(name)?.kind === 'relation' && name !== '\\implies')) {
    return printRelations(printer, operators, operands);
  }
  // Joining with + keeps a long chain from being copied at every step.
  if (chain.nests === 'left') {
    return operators.reduce(
      (left, operator, index) => `<apply>${operator}${left}${operands[index + 1]}</apply>`,
      operands[0]!,
    );
  }
  return operators.reduceRight(
    (right, operator, index) => `<apply>${operator}${operands[index]}${right}</apply>`,
    operands.at(-1)!,
  );
}

/** `a<b=c` says `a<b` and `b=c`. A large middle operand is written once and shared. */
function printRelations(printer: Printer, operators: string[], operands: string[]): string {
  let left = operands[0]!;
  const pairs = operators.map((operator, index) => {
    let right = operands[index + 1]!;
    let again = right;
    if (index < operators.length - 1 && right.length > 60) {
      const id = `shared-${++printer.shared}`;
      right = right.replace(/^<\w+/, `$& id="${id}"`);
      again = `<share src="#${id}"/>`;
    }
    const pair = apply(operator, left, right);
    left = again;
    return pair;
  });
  return apply('<and/>', pairs.join(''));
}
