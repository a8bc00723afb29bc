// Upright words: names such as `\mathrm{Hom}`, units, and the words of prose that join statements.
import { at, Level, setOf, spell, type Lexeme } from '../lex/lexeme.ts';
import { meanings } from '../lex/vocabulary.ts';
import { nameOfWord } from '../lex/words.ts';
import type { Atom, Expression } from '../tree.ts';

const atLevel = (level: number, words: string): [string, number][] =>
  [...setOf(words)].map((word) => [word, level]);

/** The words that may stand between two statements or terms, with how tightly they bind. */
export const CONNECTIVES = new Map([
  ...atLevel(Level.and, 'and'),
  ...atLevel(Level.or, 'or'),
  ...atLevel(Level.implication, 'iff implies'),
  ...atLevel(
    Level.list,
    `if for where when whenever with such s.t st then so as since because but while on in at a.e a.s i.o
    otherwise else unless hence thus therefore i.e e.g given provided subject by until over under to`,
  ),
  ...atLevel(Level.relation, 'is are has have divides equals contains'),
]);

/** Words that introduce a statement. */
export const LEADS = setOf(
  `let find suppose assume minimize maximize minimise maximise prove show all some each every any
  that`,
);

const UNITS = setOf(
  `mm cm km nm pm fm pc kpc Mpc Gpc AU au ft yd mi kg mg lb oz ms ns ps fs hr yr Myr Gyr Hz kHz MHz
  GHz THz eV meV keV MeV GeV TeV erg kJ kW MW mW mV kV mA mK mT Pa kPa GPa atm mol ml mL rad sr dB
  Jy mJy mag fb pb const`,
);

const BIG_NAMES = /^(?:(?:ho|co|hoco)?lim(?:sup|inf)?|(?:arg|ess)?(?:max|min|sup|inf))$/;
const NAME_STYLES = setOf(
  String.raw`\mathrm \mathit \mathsf \mathtt \mathop \operatorname \text \textit \textsf \texttt \textsc`,
);
const SWITCHES = /^\\(?:rm|it|sf|tt)$/;
const WORD = /^[A-Za-z]{2,}$/;

/** The word that the tokens at `start..end` spell in a style, or ''. */
function wordWithin(lexemes: Lexeme[], start: number, end: number, spaced: boolean): string {
  if (end - start > 30) return '';
  for (let index = start; index < end; index++) {
    const { role, space } = lexemes[index]!;
    const follows = index > start;
    if (role !== 'letter' && role !== 'word') return '';
    if (follows && !spaced && (space > 0 || role === 'word')) return '';
  }
  const word = spell(lexemes, start, end);
  return WORD.test(word) ? word : '';
}

/** The name that starts at `index`, however it is set: `\text{Hom}`, `{\rm Hom}`. '' if none does. */
export function nameAt(lexemes: Lexeme[], index: number): string {
  let isStyled = false;
  let isOperator = false;
  for (let close = -1; ;) {
    const token = at(lexemes, index);
    const isStyle = token.arity === 1 && NAME_STYLES.has(token.name);
    const { name, partner } = isStyle ? at(lexemes, index + 1) : token;
    if (name === '{' && partner > 0 && (close < 0 || partner === close - 1)) {
      isStyled ||= isStyle;
      isOperator ||= isStyle && token.kind === 'function';
      index += isStyle ? 2 : 1;
      close = partner;
    } else if (close > 0 && token.role === 'switch' && SWITCHES.test(token.name)) {
      isStyled = true;
      index++;
    } else {
      if (!isStyled) return '';
      const word = wordWithin(lexemes, index, close, isOperator);
      return isOperator || !isProse(word) ? word : '';
    }
  }
}

export function isProse(word: string): boolean {
  return CONNECTIVES.has(word) || LEADS.has(word) || word === 'of' || word === 'times';
}

export function isBigName(word: string): boolean {
  return BIG_NAMES.test(word);
}

/** Whether the name acts on what follows it. A unit does not, nor does `\mathrm{dx}`. */
export function isFunctionName(word: string): boolean {
  return !UNITS.has(word) && !/^d[a-z]$/.test(word);
}

/** One symbol for the name that `spelling` writes with the tokens at `from..to`. */
export function asName(
  word: string,
  spelling: Expression,
  lexemes: Lexeme[],
  [from, to]: [number, number],
): Atom {
  const { start, end } = spelling;
  const rest = lexemes.slice(from + 1, to).map(({ index }) => index);
  const token = lexemes[from]!.index;
  return { type: 'symbol', start, end, name: nameOfWord(word), token, rest, spelling };
}

/** The first word of `\text{…}`, `\mathrm{…}` or `{\rm …}`, or a bare word, in lower case. */
export function firstWord(lexemes: Lexeme[], index: number): string {
  const [token, second] = [lexemes[index]!, at(lexemes, index + 1)];
  if (token.role === 'word') return token.name;
  if (token.arity === 0 && token.name !== '{') return '';
  let word = '';
  if (meanings.get(token.name)?.role === 'text' && second.name === '{') {
    word = at(lexemes, index + 2).name;
    if (/^[,;]$/.test(word) && second.partner > index + 3) word = at(lexemes, index + 3).name;
  } else if (token.name === '{' ? second.name === '\\rm' : token.name === '\\mathrm') {
    const close = token.name === '{' ? token.partner : second.partner;
    let end = index + 3;
    while (end < close && lexemes[end]!.space <= 0) end++;
    if (close >= index + 4 && end <= index + 12) word = spell(lexemes, index + 2, end);
  }
  return word.length > 1 ? word.toLowerCase().replace(/[.,:]$/, '') : word;
}

/** Whether the words of the `\text{…}` at `index` start with a space, which is printed. */
export function hasLeadingBlank(lexemes: Lexeme[], index: number): boolean {
  return countWords(lexemes, index) > 0 && lexemes[index + 2]!.start > lexemes[index + 1]!.end;
}

/** How many words the `\text{…}` at `index` holds; 0 for any other token. */
export function countWords(lexemes: Lexeme[], index: number): number {
  const { partner } = at(lexemes, index + 1);
  return at(lexemes, index).role === 'text' && partner > 0 ? partner - index - 2 : 0;
}
