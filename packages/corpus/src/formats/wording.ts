// Tells words from mathematics, where no delimiter does.
const functionNames =
  /\b((arc)?(sin|cos|tan|cot|sec|csc)h?|log|ln|exp|mod|det|dim|deg|ker|lim|max|min|sup|inf|gcd|lcm|sqrt)\b/g;

/** What stands outside commands, braces, formulas between dollars and comments. */
function wordsOf(text: string): string {
  return text
    .slice(0, 2000)
    .replace(/\\[A-Za-z]+|\\.|\$+[^$]*\$+|\{[^{}]*\}|(?<!\d)%.*/g, '0')
    .replace(functionNames, '0');
}

const unspacedScript = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{3}/u;

/** Whether there is a word, as opposed to a product of a letter or two. */
export function hasWord(text: string): boolean {
  const words = wordsOf(text);
  const word =
    /(?<![\p{L}\d_])(\p{L}\p{Ll}{2,}|or|to|is|in|of|at|on|if|vs|as|by|be|we|it|an|so|no)(?![\p{L}\d_(])/u;
  return word.test(words) || unspacedScript.test(words);
}

export function isSentence(text: string): boolean {
  const words = wordsOf(text);
  return (
    /(?<![\p{L}\d_])\p{L}{2,},?\s\p{L}+,?\s\p{L}{3,}/u.test(words) || unspacedScript.test(words)
  );
}

/** Whether a line without delimiters is a sentence, a heading or an address, and so no formula. */
export function isProseLine(line: string): boolean {
  // Most lines of a list are settled here, which keeps a long list quick.
  if (!/(?<![\\\p{L}])\p{L}{3}/u.test(line)) return false;
  if (/^\s*(https?:\/\/|#{1,6} \p{L})/u.test(line)) return true;
  const words = wordsOf(line);
  if (/[\\^_=<>]/.test(line)) return /(\p{L}{2,}[,.:]? (\p{L} )?){4}\p{L}{2}/u.test(words);
  if (isSentence(line)) return true;
  if (/[+*/|{]|\w\(/.test(line)) return false;
  return /\p{Lu}\p{Ll}{3}|\p{Ll}{4}[:.,]? \p{L}{2}|\p{L}{2} \p{Ll}{4}|\p{Ll}{4}: /u.test(words);
}
