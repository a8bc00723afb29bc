// Words in formulas: those written without a backslash, as in `cos x`, and the names they stand for.
import { meanings } from './vocabulary.ts';
import { plain, type Lexeme, type Meaning } from './lexeme.ts';

/** The `name` of a word such as Hom: that of the command `\Hom`, unless that means something else. */
export function nameOfWord(word: string): string {
  const meaning = meanings.get(`\\${word}`);
  if (!meaning) return `\\${word}`;
  return meaning.kind === 'function' && meaning.arity === 0 ? meaning.name : word;
}

const oneOf = (words: string): string => `(?:${words.trim().split(/\s+/).join('|')})`;

/** These are recognised even where they run into their neighbours, as in `2xsinx`. */
const ELEMENTARY = /((?:arc)?(?:cosec|sin|cos|tan|cot|sec|csc)h?|log|ln|exp|sqrt)/;
const BEFORE_ELEMENTARY = /^[A-Za-z]?[xyzt]?$/;
const AFTER_ELEMENTARY = /^[A-Za-z]?[xyzt]?(?:d[a-z])?$/;
const ENGLISH = /^(?:u?sing|sin[cek]|stand|tank|expr|sec[st]|logs|logit)$/;

const OPERATOR = new RegExp(
  `^(${oneOf('lim limsup liminf max min sup inf gcd lcm det dim ker deg arg sgn rank erf')})([A-Z]?)$`,
);
const MODULUS = /^([a-z]?)(mod)([a-df-zA-Z]?)$/;
/** These could be products, so they need a bracket or an index after them. */
const CALLED = new RegExp(
  `^${oneOf(`Hom Aut Gal End Ext Tor Spec Ker Im Re Tr tr Pr Res ord [Vv]ar [Cc]ov [Ss]pan diag trace
  floor ceil abs sign card char Rank Dim Log Ln Arg Det GCD LCM Max Min Sin Cos Tan sinc
  GL SL SO SU Sp PSL PGL GF Li Id id im ch cl Cl ht ev rk res int ext add`)}$`,
);
/** Any other run that can be pronounced, and is too long for a product: `Null`, `range`. */
const SYLLABLES =
  /^(?=[A-Z][a-z]{2}|[a-z]{4})(?:[^aeiouy]{0,3}[aeiouy]){1,6}[^aeiouy]{0,4}$|^[AEIOU][a-z]{2}$/;
const FACTORS = /.[A-Z]|^[A-Z]?ab[cx]|d[xyzt]|[xyz]{2}|[xz]$|^[^aeiou]*y?$|^.?i.?[fg]$/;
const CONJUNCTION = /^(or|and|OR|AND)([a-ce-zA-Z]?)$/;
const CONNECTIVE = new RegExp(`^${oneOf('if iff for where when then with such')}$`);
const ALTERNATIVE = /^(?:otherwise|else)$/;
/** The second word of "for all" or "such that". */
const SEQUEL = new RegExp(`^${oneOf('all some each every any that')}$`);

/** Most runs are two factors, and need no further look. */
const SHORT = /^(?:ln|or|OR|if)$/;

const OPERAND = /(?:\s|~|\\[,:;! ])*(?:[A-Za-z\d([{|^_]|\\(?!right|end)[A-Za-z{]|[^\0-\x7f])/y;
const SIGNED_OPERAND = /(?:\s|~|\\[,:;! ])*[^\s\])}^_'=<>,.;+*/]/y;
const ARGUMENTS = /\s*(?:[([_]|\\left)/y;
const GAP = /[\s~]|\\[,:; q]/y;

function follows(pattern: RegExp, source: string, position: number): boolean {
  pattern.lastIndex = position;
  return pattern.test(source);
}

/** A run of letters, cut so that every second piece is a word. */
export type Pieces = string[];

function elementaryPieces(run: string, operandFollows: boolean): Pieces | undefined {
  const pieces = run.split(ELEMENTARY);
  const fits = pieces.every(
    (piece, index) => index % 2 || (index ? AFTER_ELEMENTARY : BEFORE_ELEMENTARY).test(piece),
  );
  return fits && (operandFollows || pieces.at(-1)) && !ENGLISH.test(run) ? pieces : undefined;
}

/**
 * The words in the run of letters at `start..end`; undefined if its letters are factors or indices.
 * A word needs something to act on, so the `max` of `x_{max}` stays three letters.
 */
export function findWords(
  source: string,
  start: number,
  end: number,
  before: Lexeme | undefined,
): Pieces | undefined {
  const run = source.slice(start, end);
  if (run.length === 2 && !SHORT.test(run) && !CALLED.test(run)) return undefined;
  const isIndex = source.startsWith('_{', start - 2) && source[end] === '}';
  if (isIndex) return undefined;
  if (ALTERNATIVE.test(run)) return ['', run];
  const isCalled = follows(ARGUMENTS, source, end) || (source[end] === '^' && /^[A-Z]../.test(run));
  if (isCalled && CALLED.test(run)) return ['', run];
  const operandFollows = follows(OPERAND, source, end);
  if (ELEMENTARY.test(run)) return elementaryPieces(run, operandFollows);
  const operator = OPERATOR.exec(run);
  if (operator) return operator[2] || operandFollows ? ['', operator[1]!, operator[2]!] : undefined;
  const modulus = MODULUS.exec(run);
  if (modulus) return modulus[3] || operandFollows ? modulus.slice(1) : undefined;
  if (before?.kind === 'word' && SEQUEL.test(run)) return ['', run];
  const isName = run.length > 2 && follows(ARGUMENTS, source, end) && !CONNECTIVE.test(run);
  if (isName && SYLLABLES.test(run) && !FACTORS.test(run) && !CONJUNCTION.test(run))
    return ['', run];
  // The letters of u+if are a product.
  if (before?.role === 'infix' && before.kind !== 'separator') return undefined;
  const conjunction = CONJUNCTION.exec(run);
  if (conjunction?.[2]) {
    const isGlued = before?.end === start && (before.role === 'number' || before.role === 'close');
    return isGlued ? ['', conjunction[1]!, conjunction[2]] : undefined;
  }
  const isWord = conjunction ?? (CONNECTIVE.test(run) && follows(GAP, source, end));
  return isWord && follows(SIGNED_OPERAND, source, end) ? ['', run] : undefined;
}

/** What a word from `findWords` does in the grammar. */
export function meaningOfWord(word: string): Meaning {
  if (word === 'mod') return { ...meanings.get('\\mod')!, kind: 'word' };
  if (word === 'sqrt') return plain('√', 'prefix', 'word');
  const isProse = [CONJUNCTION, CONNECTIVE, SEQUEL, ALTERNATIVE].some((words) => words.test(word));
  if (isProse) return plain(word.toLowerCase(), 'word', 'word');
  const command = meanings.get(`\\${word}`);
  if (command?.kind !== 'function') return plain(nameOfWord(word), 'function', 'letter');
  return plain(nameOfWord(word), command.role, 'word');
}
