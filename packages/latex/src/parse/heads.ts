// Turns a semantic tree into a dependency tree over the formula's tokens.
import type { Token } from '../lex/lexeme.ts';
import type { Chain, Expression, Scripted } from '../tree.ts';

/** The head of each token, counted from 1 with 0 at the root. */
export function tokenHeads(root: Expression, tokens: Token[]): number[] {
  const heads = new Array<number>(tokens.length).fill(-1);
  heads[standIn(root, heads)] = 0;
  if (heads.includes(-1)) hangCrossingBraces(heads, tokens);
  return heads;
}

/** Braces that cut across brackets are not in the semantic tree. Each hangs on the token inside it. */
function hangCrossingBraces(heads: number[], tokens: Token[]): void {
  heads.forEach((head, index) => {
    if (head < 0) heads[index] = index + (tokens[index]!.text.startsWith('{') ? 2 : 0);
  });
}

/** Hangs `node` on the token `parent`. Brackets hang there too, beside what they enclose. */
function hang(node: Expression | null, parent: number, heads: number[]): void {
  while (node?.type === 'group') {
    heads[node.open] = heads[node.close] = parent + 1;
    node = node.body;
  }
  if (node) heads[standIn(node, heads)] = parent + 1;
}

/** Links the tokens within `node`, and returns the one that stands for it. */
function standIn(node: Expression, heads: number[]): number {
  switch (node.type) {
    case 'number':
    case 'symbol':
      if (node.rest) for (const token of node.rest) heads[token] = node.token + 1;
      return node.token;
    case 'group':
    case 'environment':
      hang(node.body, node.open, heads);
      heads[node.close] = node.open + 1;
      return node.open;
    case 'command':
    case 'text':
      for (const argument of node.args) hang(argument, node.token, heads);
      return node.token;
    case 'scripted':
      return scriptedHead(node, heads);
    case 'chain':
      return chainHead(node, heads);
    case 'prefix':
    case 'postfix':
    case 'call':
    case 'differential': {
      const head = standIn(node.operator, heads);
      hang(node.operand, head, heads);
      return head;
    }
    case 'binding': {
      const head = standIn(node.operator, heads);
      for (const bound of node.bound) hang(bound, head, heads);
      hang(node.body, head, heads);
      return head;
    }
    case 'product':
    case 'clauses': {
      const head = standIn(node.items[0]!, heads);
      for (let index = 1; index < node.items.length; index++) hang(node.items[index]!, head, heads);
      return head;
    }
  }
}

function scriptedHead({ base, scripts, carrier }: Scripted, heads: number[]): number {
  let head = -1;
  let anchor = -1;
  if (base?.type === 'call' && base.operand.type === 'group') {
    // The script of f(x)^2 is written on the brackets, which tells it from that of f^2(x).
    head = standIn(base.operator, heads);
    anchor = standIn(base.operand, heads);
    heads[anchor] = head + 1;
  } else if (base) head = anchor = standIn(base, heads);
  for (const { marker, value } of scripts) {
    if (marker !== null) hang(value, marker, heads);
    const token = marker ?? standIn(value, heads);
    if (head < 0) head = anchor = token;
    else heads[token] = anchor + 1;
  }
  if (carrier) hang(carrier, head, heads);
  return head;
}

/** In `a{=}b` the sign heads its own braces. */
function operatorHead(node: Expression, heads: number[]): number {
  if (node.type !== 'group' || !node.body) return standIn(node, heads);
  const head = operatorHead(node.body, heads);
  heads[node.open] = heads[node.close] = head + 1;
  return head;
}

function chainHead({ nests, operators, operands }: Chain, heads: number[]): number {
  const count = operators.length;
  const left = nests === 'left';
  let inner = -1;
  for (let step = 0; step < count; step++) {
    const index = left ? step : count - 1 - step;
    const head = operatorHead(operators[index]!, heads);
    if (step === 0) hang(operands[left ? 0 : count] ?? null, head, heads);
    else heads[inner] = head + 1;
    hang(operands[left ? index + 1 : index] ?? null, head, heads);
    inner = head;
  }
  return inner;
}
