// Turns a semantic tree into a dependency tree over the formula's tokens.
import type { Token } from '../lex/lexeme.ts';
import type { Chain, Expression, Scripted, Sequence } from '../tree.ts';

/** The head of each token, counted from 1 with 0 at the root. */
export function tokenHeads(root: Expression, tokens: Token[]): number[] {
  const heads = tokens.map(() => -1);
  heads[standIn(root, heads)] = 0;
  if (heads.includes(-1)) {
    hangStretchers(heads, tokens);
    hangIdleBraces(heads, tokens);
  }
  return heads;
}

/** A `\left.` or `\right.` that is not in the semantic tree hangs on the bar that it stretches. */
function hangStretchers(heads: number[], tokens: Token[]): void {
  const lefts: number[] = [];
  tokens.forEach(({ text, kind }, index) => {
    if (kind !== 'bracket') return;
    if (/^\\m?left/.test(text)) lefts.push(index);
    else if (/^\\m?right/.test(text)) {
      const left = lefts.pop()!;
      if (heads[left]! < 0) heads[left] = index + 1;
      else if (heads[index]! < 0) heads[index] = left + 1;
    }
  });
}

/**
 * Braces that are not in the semantic tree hang beside what they enclose, as others do. Around one
 * bracket they hang on it, and around nothing on the token before them, or else the first one.
 */
function hangIdleBraces(heads: number[], tokens: Token[]): void {
  const inTree = heads.map((head) => head >= 0);
  const opens: number[] = [];
  let last = inTree.indexOf(true);
  tokens.forEach(({ text }, close) => {
    if (inTree[close]) last = close;
    else if (text.startsWith('{')) opens.push(close);
    else {
      const open = opens.pop()!;
      const leavesBraces = (index: number): boolean =>
        inTree[index]! && (heads[index]! <= open || heads[index]! > close);
      let top = open + 1;
      while (top < close && !leavesBraces(top)) top++;
      if (top === close) top = last;
      const isEnclosed = top > open && top < close;
      const hangsBeside = isEnclosed ? close > open + 2 : tokens[top]!.kind === 'bracket';
      heads[open] = heads[close] = (hangsBeside && heads[top]) || top + 1;
    }
  });
}

/** Hangs `node` on the token `parent`. Brackets hang there too, beside what they enclose. */
function hang(node: Expression | null, parent: number, heads: number[]): void {
  for (;;) {
    if (node?.type === 'symbol' && node.spelling) node = node.spelling;
    if (node?.type !== 'group') break;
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
      if (node.spelling) return standIn(node.spelling, heads);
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
      const head = (node.type === 'prefix' ? operatorHead : standIn)(node.operator, heads);
      hang(node.operand, head, heads);
      return head;
    }
    case 'binding': {
      const head = operatorHead(node.operator, heads);
      for (const bound of node.bound) hang(bound, head, heads);
      hang(node.dot ?? null, head, heads);
      hang(node.body, head, heads);
      return head;
    }
    case 'product':
    case 'clauses': {
      const main = node.items[Number(isLeadIn(node))]!;
      const head = standIn(main, heads);
      for (const item of node.items) if (item !== main) hang(item, head, heads);
      return head;
    }
  }
}

/** Whether the first item is too slight to head the others: `{}`, or the label of `(a)\quad x=1`. */
function isLeadIn({ type, items: [first, second] }: Sequence): boolean {
  if (type === 'product')
    return first!.type === 'group' && first!.brackets[0] === '{' && !first!.body;
  if (second!.type !== 'chain') return false;
  const content = first!.type === 'group' && first!.brackets[0] === '(' ? first!.body : undefined;
  return first!.type === 'text' || content?.type === 'number' || content?.type === 'symbol';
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
