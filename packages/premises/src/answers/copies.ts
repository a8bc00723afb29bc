// Finds the statements that say just what a conjecture says.
import type { Conjecture } from '../ranker/conjecture.ts';
import type { Space } from '../ranker/space.ts';
import { cosines } from '../ranker/term-index.ts';
import { top } from '../ranker/top.ts';
import { shapeOf, type FormSymbol } from './formula-form.ts';
import { oncePerReading, readingAt, singular, type Reading } from './reading.ts';

/**
 * Wordings that mean the same. Whatever is not listed here counts, and so does the order of the
 * words, which keeps a statement apart from its dual, its converse and its negation.
 */
const rewordings: [RegExp, string][] = [
  [/\\(?:begin|end)\{\w+\*?\}|\\(?:emph|text[a-z]{2}|em|it|bf|item|noindent|par)\b|\\\W/g, ' '],
  [/<br ?\/?>|\[\[(?:[^[\]|]*\|)?/g, ' '],
  [/\b(?:if,? and only if|(?:exactly|precisely) (?:when|if))\b/gi, 'iff'],
  [/\bthere (?:is|are|exists?)\b/gi, 'exists'],
  [/\b(?:(?:we|one) (?:have|has|get|obtain)|it (?:holds|follows) that|in this case)\b/gi, ' '],
  [/\b(?:let|suppose|assume|consider|given|when|whenever|provided)\b/gi, 'if'],
  // At the start, "Every group" is "A group". Later, "contains every ideal" is not "contains an ideal".
  [/(?<=^|[.:]\s+)(?:Every|Each|Any|All|A)\s/g, ' '],
  [/\b(?:each|any|all)\b/gi, 'every'],
  [/\bhas\b/gi, 'have'],
  [/\bnon[- ]/gi, 'non'],
];

const filler = new Set(
  `a an the and be is are denote denotes that such so then thus hence therefore also now again
  moreover furthermore further clearly indeed obviously actually simply must will arbitrary`.split(
    /\s+/,
  ),
);

/** Commands, words, and signs such as < and −. A letter with a hyphen, as in K-theory, is a word. */
const proseToken =
  /\\[a-zA-Z]+|\p{L}-(?=\p{L})|[\p{L}\p{M}\p{N}]+|[\p{Sm}/^]|-(?=\d)|(?<= )-(?= )/gu;

function symbolsIn(prose: string): FormSymbol[] {
  const plain = rewordings.reduce((text, [from, to]) => text.replace(from, to), prose);
  return (plain.replaceAll('~', ' ').match(proseToken) ?? []).flatMap((word): FormSymbol[] => {
    if (/^[b-rt-zA-Z]$/.test(word)) return [{ name: word, variable: true }];
    const name = word.toLowerCase();
    return filler.has(name) ? [] : [{ name: singular(name) }];
  });
}

/** A reference leaves its label, because it matters which statement is meant. */
const proseSymbols = oncePerReading(({ prose, plain }) =>
  prose.map((written, at) => {
    const text = plain(written.replace(/\\(?:[cC]|eq|auto)?ref\b/g, ' '));
    return symbolsIn(at === 0 ? text.trimStart() : ` ${text}`);
  }),
);

/** What needs no formula to be parsed: the words that cannot as well stand between dollars. */
const wording = oncePerReading((reading) =>
  proseSymbols(reading)
    .flat()
    .flatMap(({ name }) => (/^\p{L}{4}/u.test(name) ? name : []))
    .join(' '),
);

const content = oncePerReading((reading) => {
  const forms = reading.forms();
  return proseSymbols(reading)
    .flatMap((words, at) => [...words, ...(forms[at]?.symbols ?? [])])
    .filter(({ name }, at, all) => name !== ',' || !all[at + 1]?.variable);
});

/** Fewer symbols say too little to be a copy of anything but the very same text. */
const fewestSymbols = 3;
const candidates = 20;

/** The same but for punctuation, spacing, markup, macros, filler and the names of the variables. */
function isCopy(a: Reading, b: Reading): boolean {
  if (wording(a) !== wording(b) || content(a).length < fewestSymbols) return false;
  return shapeOf(content(a)) === shapeOf(content(b));
}

/** The positions of a conjecture's copies, ascending. `similarity` is in the view `text`. */
export function copiesOf(
  space: Space,
  { text, vectors }: Conjecture,
  reading: Reading,
  similarity: Float32Array,
): number[] {
  // Words and operator subtrees stay when variables are renamed.
  const likeness = cosines(space.views.words, vectors.words);
  const bySubtrees = cosines(space.views.subtrees, vectors.subtrees);
  for (let at = 0; at < likeness.length; at++)
    likeness[at]! += bySubtrees[at]! + 0.1 * similarity[at]!;
  return top(likeness, candidates)
    .filter(
      (at) =>
        space.statements[at]!.text.trim() === text.trim() || isCopy(reading, readingAt(space, at)),
    )
    .sort((a, b) => a - b);
}
