import { contentName, csymbol, plainScript } from './content-names.ts';
import type { Token } from '../lex/lexeme.ts';
import { printBinding, printEnvironment, printGroup } from './mathml-containers.ts';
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
      if (script === undefined) return contentName(node.name);
      return element(/^[-+]?\d+$/.test(script) ? 'cn' : 'ci', script);
    }
    case 'group':
      return printGroup(node, print);
    case 'environment':
      return printEnvironment(node.brackets[0].slice('\\begin{'.length, -1), node.body, print);
    case 'text':
      return printText(printer, node);
    case 'command':
      return printCommand(printer, node);
    case 'scripted':
      return printScripts(node.base ? print(node.base) : csymbol('absent'), node.scripts, print);
    case 'chain':
      return printChain(printer, node);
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
      return apply(
        node.type === 'differential' && nameOf(node.operator)
          ? csymbol('differential')
          : print(node.operator),
        print(node.operand),
      );
  }
}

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
    if (letters.every((letter) => /^[A-Za-z]+$/.test(letter))) {
      const word = letters.join('');
      return meanings.get(`\\${word}`)?.kind === 'function'
        ? contentName(`\\${word}`)
        : element('ci', word);
    }
  }
  if (/^\\(?:p?matrix|cases|array|eqalign|substack)$/.test(name))
    return printEnvironment(name.slice(1), argument, print);
  if (/^\\(?:math(?:op|bin|rel|ord|open|close)|smash|boxed)$/.test(name)) return print(argument);
  const operands = name === '\\cfrac' ? args.slice(-2) : args;
  return apply(contentName(name), ...operands.map(print));
}

function printScripts(base: string, scripts: Script[], print: Print): string {
  // An index belongs to the name, whichever script is written first.
  for (const { place, value } of scripts.toSorted(
    (a, b) => Number(b.place === 'sub') - Number(a.place === 'sub'),
  )) {
    const name = nameOf(value);
    if (place !== 'sup')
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
      const isLabel = meanings.get(name)?.role === 'infix' || name === '\\dagger';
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
  if (operator.type !== 'scripted' || !operator.base) return apply(print(operator), args);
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
  const name = printScripts(print(base), rest, print);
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
    return names[index] === '\\choose' ? csymbol('binom') : print(operator);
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
