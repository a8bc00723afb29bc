// A library's macros, and the commands of LaTeX that KaTeX lacks, in the form that KaTeX takes.
import type { Macros } from '@mathlens/latex';
import katex from 'katex';
import type { KatexMacros } from '../html/math.ts';

export type Macro = NonNullable<ReturnType<Macros['get']>>;

/** What KaTeX hands to a macro that is a function. An argument's tokens come last first. */
interface Expander {
  mode: 'math' | 'text';
  future(): { text: string };
  popToken(): { text: string };
  consumeSpaces(): void;
  consumeArg(delimiters?: string[]): { tokens: { text: string }[] };
}

const computed =
  (expand: (input: Expander) => string) =>
  (input: object): string =>
    expand(input as Expander);

const tokensOf = (latex: string): string[] => latex.match(/\\[a-zA-Z@]+|\\?\S/gu) ?? [];

/** The next argument, or all up to `until`. */
function argument(input: Expander, until: string = ''): string {
  const { tokens } = input.consumeArg(tokensOf(until));
  return tokens.reduceRight(
    (all, { text }) => all + text + (/^\\[a-z@]/i.test(text) ? ' ' : ''),
    '',
  );
}

function accept(input: Expander, token: string): boolean {
  input.consumeSpaces();
  if (input.future().text !== token) return false;
  input.popToken();
  return true;
}

const longestExpansion = 50_000;

/** The macro's body with its arguments in place. */
export function substituted({ body }: Macro, values: string[]): string {
  // The reader marks with characters of no width where `\let` has fixed a meaning.
  return body
    .replace(/[\u200b\u2060]/g, '')
    .replace(/(\\[a-zA-Z@]+)(?=#\d)/g, '$1 ')
    .replace(/\\#|##|#(\d)/g, (found, number) => (number ? (values[number - 1] ?? '') : found));
}

/** KaTeX's own macros have no optional argument, and count only the parameters that they use. */
function definitionOf(macro: Macro): KatexMacros[string] {
  return computed((input) => {
    for (const token of tokensOf(macro.delimiters?.[0] ?? '')) accept(input, token);
    const values: string[] = [];
    if (macro.optional !== undefined)
      values.push(accept(input, '[') ? argument(input, ']') : macro.optional);
    while (values.length < macro.parameters)
      values.push(argument(input, macro.delimiters?.[values.length + 1]));
    const expansion = substituted(macro, values);
    if (expansion.length > longestExpansion) throw new RangeError('A macro has no end.');
    return expansion;
  });
}

const each = (names: string, definition: KatexMacros[string]): KatexMacros =>
  Object.fromEntries(names.split(' ').map((name) => [`\\${name}`, definition]));

const dropping = (count: number): KatexMacros[string] =>
  definitionOf({ parameters: count, body: '' });

/** Of TeX's conditionals, only the test for an empty argument: `\if\relax\detokenize{#1}\relax`. */
function ifEmpty(input: Expander): string {
  if (!accept(input, '\\relax') || !accept(input, '\\detokenize'))
    throw new (katex.ParseError as new (message: string) => Error)('\\if is not supported');
  const isEmpty = argument(input).trim() === '';
  accept(input, '\\relax');
  const [yes = '', no = ''] = argument(input, '\\fi').split('\\else ');
  return isEmpty ? yes : no;
}

const operators = 'lcm sech csch arccot arcsec arccsc erf pr'.split(' ');

const lacking: KatexMacros = {
  ...each('xspace protect qedhere nonumber notag displaybreak ignorespaces unskip leanok', ''),
  ...each('allowdisplaybreaks linebreak nolinebreak hfill', ''),
  ...each('label index vspace lean uses refstepcounter', dropping(1)),
  ...Object.fromEntries(operators.map((name) => [`\\${name}`, `\\operatorname{${name}}`])),
  ...each('mbox textsc textsl intertext shortintertext', '\\text'),
  ...each('mathds mathbbm', '\\mathbb'),
  ...each('shoveleft shoveright lefteqn', '{#1}'),
  ...each(
    'ref eqref cref Cref autoref',
    computed((input) => `\\text{[${argument(input).replace(/[_^&#%]/g, '-')}]}`),
  ),
  '\\ensuremath': computed((input) =>
    input.mode === 'math' ? argument(input) : `$${argument(input)}$`,
  ),
  '\\@ifnextchar': computed((input) => {
    const [sought, yes, no] = [argument(input).trim(), argument(input), argument(input)];
    input.consumeSpaces();
    return input.future().text === (sought === '\\bgroup' ? '{' : sought) ? yes : no;
  }),
  '\\if': computed(ifEmpty),
  '\\nicefrac': '{#1}/{#2}',
  '\\sfrac': '{#1}/{#2}',
  '\\sslash': '\\mathbin{/\\!/}',
  '\\ocircle': '\\bigcirc',
};

const converted = new WeakMap<Macros, KatexMacros>();

export function katexMacros(macros: Macros): KatexMacros {
  if (!converted.has(macros)) {
    const own = [...macros].map(([name, macro]) => [name, definitionOf(macro)]);
    converted.set(macros, { ...lacking, ...Object.fromEntries(own) });
  }
  return converted.get(macros)!;
}
