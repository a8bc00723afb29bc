import { shuffled, type Random } from '@mathlens/core/random';

const greek =
  'alpha beta gamma delta epsilon eta theta kappa lambda mu nu xi rho sigma tau phi chi psi omega';

/** A letter gives way to another of its alphabet. d, e and i are seldom variables, and stay. */
const alphabets: string[][] = [
  [...'abcjklmnpqrstuvwxyz'],
  [...'fgh'],
  [...'ABCDEFGHIJKLMNPQRSTUVWXYZ'],
  greek.split(' ').map((name) => `\\${name}`),
];

/** Under these a letter is a name, as in `\mathbb{R}`. */
const naming = /^\\(?:mathbb|Bbb|mathrm|rm|text|operatorname|mbox)/;

interface Tree {
  latex: string;
  tokens: readonly string[];
  heads: readonly number[];
  kinds?: readonly string[];
  spans?: readonly [number, number][];
}

/** The tokens with each variable replaced by another letter, the same throughout the formula. */
export function newNames({ latex, tokens, heads, kinds, spans }: Tree, random: Random): string[] {
  const isVariable = (token: string, at: number): boolean =>
    kinds?.[at] === 'letter' &&
    !naming.test(tokens[heads[at]! - 1] ?? '') &&
    // A letter from the body of a macro is not in the formula's text.
    (!spans || latex.slice(...spans[at]!) === token);
  const fixed = new Set(tokens.filter((token, at) => !isVariable(token, at)));
  const names = new Map<string, string>();
  for (const alphabet of alphabets) {
    // Each letter takes the name of the next in a random cycle, so none keeps its own.
    const cycle = shuffled(
      alphabet.filter((letter) => !fixed.has(letter)),
      random,
    );
    cycle.forEach((letter, at) => names.set(letter, cycle[(at + 1) % cycle.length]!));
  }
  return tokens.map((token) => names.get(token) ?? token);
}
