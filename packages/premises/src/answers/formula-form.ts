// A formula in one spelling, by which it and its parts are recognised however they are written.
import { LatexError, parse, type Expression, type Macros, type Token } from '@mathlens/latex';

export interface FormSymbol {
  /** Synonyms have one: `\le` for `\leq`, and `Hom` for `\mathrm{Hom}` or a macro of it. */
  name: string;
  variable?: true;
  /** A word of the prose, before it was made singular. */
  written?: string;
}

/** A subexpression: the symbols `from` to `to`, written in the source from `start` to `end`. */
export interface FormPart {
  from: number;
  to: number;
  start: number;
  end: number;
}

export interface Form {
  latex: string;
  symbols: FormSymbol[];
  /** None, if the formula does not parse. */
  parts: FormPart[];
}

/** Every Latin and Greek letter but π, ζ and Γ. */
const variableName =
  /^(?:[a-zA-Z]|\\ell|\\(?:var)?(?:alpha|beta|gamma|[dD]elta|epsilon|eta|[tT]heta|iota|kappa|[lL]ambda|mu|nu|[xX]i|rho|[sS]igma|tau|[pP]hi|chi|[pP]si|[oO]mega))$/;
const layoutCommand =
  /^\\(?:math(?:ord|bin|rel|open|close|punct|inner)|ensuremath|boxed|underline|smash)$/;
const nameCommand = /^\\(?:math(?:op|rm|it|sf|tt)|operatorname\*?|text[a-z]*|[mh]box)$/;
const fontCommand = /^\\(?:math(?:bb|bf|cal|scr|frak)|boldsymbol)$/;
/** ℝ, bold ℤ and the structure sheaf are constants, though their letters look like variables. */
const constantLetter = /^\\(?:mathbb\{.\}|mathbf\{[ACFGNPQRZ]\}|mathcal\{O\})$/;
const layoutGroup = /^(?:\{|\$|\\begin\{(?:align|gather|multline|split|eqnarray|equation))/;
const invisible = /^(?:[&{}]|\\xspace)$/;
const stop = /^[.,;]$/;

const symbolNamed = (name: string): FormSymbol =>
  variableName.test(name) ? { name, variable: true } : { name };

const subscriptsFirst = (a: { place: string }, b: { place: string }): number =>
  Number(b.place === 'sub') - Number(a.place === 'sub');

/** The one symbol that a font's command makes of its letters, if that is what it does. */
function fused(command: string, inner: readonly FormSymbol[]): FormSymbol | undefined {
  const letters = inner.map(({ name }) => name).join('');
  if (nameCommand.test(command)) return /^\p{L}+$/u.test(letters) ? { name: letters } : undefined;
  if (!fontCommand.test(command) || !/^\\?\w+$/.test(letters)) return undefined;
  const name = `${command}{${letters}}`;
  const isVariable = inner.length === 1 && inner[0]!.variable && !constantLetter.test(name);
  return isVariable ? { name, variable: true } : { name };
}

/** Whether a symbol's tokens are the letters of its name, as in `\mathrm{Hom}`. */
function isSpeltOut(name: string, spelt: number[], tokens: readonly Token[]): boolean {
  const letters = spelt.map((at) => tokens[at]!).filter(({ kind }) => kind === 'letter');
  return name === `\\${letters.map(({ text }) => text).join('')}`;
}

function formOfTree(latex: string, root: Expression, tokens: readonly Token[]): Form {
  const symbols: FormSymbol[] = [];
  let parts: FormPart[] = [];
  const write = (name: string): void => {
    if (!invisible.test(name)) symbols.push(symbolNamed(name));
  };

  function each(outer: FormPart, ...inner: (Expression | null)[]): void {
    for (const one of inner) visit(one, outer);
  }

  function braced(outer: FormPart, inner: Expression): void {
    symbols.push({ name: '{' });
    visit(inner, outer);
    symbols.push({ name: '}' });
  }

  function visit(expression: Expression | null, outer: Pick<FormPart, 'start' | 'end'>): void {
    if (!expression) return;
    const part = { from: symbols.length, to: 0, start: expression.start, end: expression.end };
    switch (expression.type) {
      case 'number':
      case 'symbol': {
        const { name, token, rest } = expression;
        const isName =
          tokens[token]!.kind === 'function' || (rest && isSpeltOut(name, rest, tokens));
        write(isName ? name.replace('\\', '') : name);
        break;
      }
      case 'group':
      case 'environment': {
        const [open, close] = layoutGroup.test(expression.brackets[0]) ? [] : expression.brackets;
        if (open) write(open);
        each(part, expression.body);
        if (close) write(close);
        break;
      }
      case 'command':
      case 'text': {
        const { name, args } = expression;
        if (layoutCommand.test(name)) each(part, ...args);
        else if (nameCommand.test(name) || fontCommand.test(name)) {
          each(part, ...args);
          const symbol = fused(name, symbols.slice(part.from));
          if (!symbol) break;
          symbols.splice(part.from, Infinity, symbol);
          while (parts.length > 0 && parts.at(-1)!.from >= part.from) parts.pop();
        } else {
          write(name.replace(/^\\[dtc](?=frac|binom)/, '\\'));
          for (const argument of args) braced(part, argument);
        }
        break;
      }
      case 'scripted':
        each(part, expression.base);
        for (const script of expression.scripts.toSorted(subscriptsFirst)) {
          write(script.place.endsWith('sub') ? '_' : '^');
          braced(part, script.value);
        }
        break;
      case 'chain':
        expression.operands.forEach((operand, at) =>
          each(part, operand, expression.operators[at] ?? null),
        );
        break;
      case 'binding':
        each(part, expression.operator, ...expression.bound, expression.body);
        break;
      case 'product':
      case 'clauses':
        each(part, ...expression.items);
        break;
      case 'postfix':
        each(part, expression.operand, expression.operator);
        break;
      default:
        each(part, expression.operator, expression.operand);
    }
    part.to = symbols.length;
    if (part.to - part.from > 1) parts.push(part);
    // A macro may put its arguments in any order, and after its last token.
    outer.start = Math.min(outer.start, part.start);
    outer.end = Math.max(outer.end, part.end);
  }

  visit(root, { start: 0, end: 0 });
  while (stop.test(symbols.at(-1)?.name ?? '')) symbols.pop();
  parts = parts.filter(({ to }) => to <= symbols.length);
  return { latex, symbols, parts };
}

function parsedForm(latex: string, macros: Macros): Form {
  try {
    const { root, tokens } = parse(latex, { macros });
    return formOfTree(latex, root, tokens);
  } catch (error) {
    if (!(error instanceof LatexError)) throw error;
    const written = latex.replace(/[.,;\s]+$/, '').match(/\\[a-zA-Z]+|\\?\S/gu) ?? [];
    return { latex, symbols: written.map(symbolNamed), parts: [] };
  }
}

/** A library writes its short formulas thousands of times. */
const knownForms = new WeakMap<Macros, Map<string, Form>>();
const mostForms = 50_000;

export function formOf(latex: string, macros: Macros): Form {
  const known = knownForms.get(macros) ?? new Map<string, Form>();
  knownForms.set(macros, known);
  if (known.size >= mostForms) known.clear();
  if (!known.has(latex)) known.set(latex, parsedForm(latex, macros));
  return known.get(latex)!;
}

export const spelling = (symbols: readonly FormSymbol[]): string =>
  symbols.map(({ name }) => name).join(' ');

/** With the variables numbered in order of first use: `a b = b a` has the shape of `x y = y x`. */
export function shapeOf(symbols: readonly FormSymbol[]): string {
  const numbers = new Map<string, number>();
  let shape = '';
  for (const { name, variable } of symbols) {
    if (variable && !numbers.has(name)) numbers.set(name, numbers.size);
    shape += variable ? `?${numbers.get(name)} ` : `${name} `;
  }
  return shape;
}
