// Tells the dollars of prices and of variables in shell or R from those around a formula.
// Pandoc's rule alone would lose `$ x $` and `$n$th`, which people write all the time.
import { hasWord, isSentence } from './wording.ts';

/** Two dollars in running text: a few characters before and after them, and all between them. */
export interface DollarPair {
  before: string;
  between: string;
  after: string;
  /** Whether the first dollar has just been refused as a closing one. */
  followsStray: boolean;
}

/** The second dollar follows a gap and touches what comes next, as an opening one does. */
const secondOpens = ({ between, after }: DollarPair): boolean =>
  /[\s([*_"'~]$/.test(between) && /^([\p{L}\d\\{($@#]|\.\p{L})/u.test(after);

/** "$5 and $6", "$5-$10", "US$5, or $x$". */
function beginsWithPrice(pair: DollarPair): boolean {
  const { between, after } = pair;
  const rest = /^ ?\d+(?:[.,]\d+)*([^]*)$/.exec(between)?.[1];
  if (!rest) return false;
  if (/^\.?\d/.test(after)) return hasWord(rest) || /[\s([*_~/+=–—-]$|\b[A-Z]{1,3}$/.test(rest);
  if (between.startsWith(' ') && /^ \d/.test(after)) return hasWord(rest) && !/[=<>]/.test(rest);
  const isText = !/[=<>]/.test(rest) && (isSentence(rest) || /\. \p{Lu}\p{Ll}+ \p{Ll}/u.test(rest));
  if (isText && /\s\d[\d.,]*$/.test(rest)) return true;
  return secondOpens(pair) && (hasWord(rest) || /^[*_)]*([.,;:!?]| \|)\s/.test(rest));
}

/** "8$ and 9$", "8 $, or $x$". */
function followsPrice(pair: DollarPair): boolean {
  const { before, between } = pair;
  if (!/\d ?$/.test(before) || !/^[\s*_.,;:!?)/–-]/.test(between)) return false;
  if (/\d$/.test(before) && /^[\s*_,;)/|–-]+\d[\d.,]*$/.test(between)) return true;
  if (/^[*_)]*[.,;:!?]\s+$/.test(between)) return secondOpens(pair);
  const isWorded = /[=<>]/.test(between) ? isSentence(between) : hasWord(between);
  return isWorded && (/\d ?$/.test(between) || secondOpens(pair));
}

const environmentVariable = /^(\{\w+[^{}]*\}|[A-Z][A-Z\d_]{2,})/;

/** "$HOME/$USER", "$old and $new", "fit$a + fit$b". */
function areVariables(pair: DollarPair): boolean {
  const { before, between, after } = pair;
  if (!/^[A-Za-z_{(@?#]/.test(between) || !/^[\w{(\\$@?#.]/.test(after)) return false;
  if (environmentVariable.test(between) && environmentVariable.test(after)) return true;
  if (/^(\w+|\{\w+\}|\([a-z]{2,}[^()]*\))([/:][\w./:-]*)?[/:]$/.test(between)) return true;
  const isColumn = /[A-Za-z\d]$/.test(before) && /^[A-Za-z]/.test(after);
  if (isColumn && /^[\w.]+[^\w.].*(?<=[\s(])[A-Za-z][\w.]*$/s.test(between)) return true;
  if (!secondOpens(pair)) return false;
  if (between.includes('"') || /^(\w{3,}|\{\w+\}|[@#?])[,;.] $/.test(between)) return true;
  if (/^[a-z]\w* ([=+.-]+ )?$/.test(between) && hasWord(between)) return true;
  if (/^[a-z] $/.test(between) && /^[b-z]\b(?!\$)/.test(after)) return true;
  return !/[=<>]/.test(between) && hasWord(between.replace(/^\S+/, ''));
}

/** "Put a $ before it and a $ after it", or the text between a stray dollar and a formula. */
function enclosesProse(pair: DollarPair): boolean {
  const { between } = pair;
  if (/^ [\p{L}\s.,;:!?]+$/u.test(between) && secondOpens(pair) && hasWord(between)) return true;
  if (/^[\s.,;:]*\s(and|or|is|to|for|then|where|with|if)\s+$/.test(between)) return true;
  return /^[.,;:)]?\s|\s$/.test(between) && isSentence(between) && !/^\S*\s?[=<>]/.test(between);
}

/** Each dollar is a shell's prompt, before a command. */
function arePrompts({ before, between, after }: DollarPair): boolean {
  const command = /^ [a-z.~][\w./-]+(\s|$)/;
  const beginLines = /(^|\n) *$/.test(before) && /\n *$/.test(between);
  return beginLines && command.test(between) && command.test(after);
}

export function areStray(pair: DollarPair): boolean {
  const isTex = /\\[A-Za-z]|\^|_\{/.test(pair.between);
  if (isTex) return false;
  const isAnother = pair.followsStray && /\s/.test(pair.between) && /^[\w\\]/.test(pair.after);
  if (isAnother || arePrompts(pair)) return true;
  return beginsWithPrice(pair) || followsPrice(pair) || areVariables(pair) || enclosesProse(pair);
}
