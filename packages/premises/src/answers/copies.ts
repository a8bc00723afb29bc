// Finds the statements that say just what a conjecture says, or nearly.
import { distance } from 'fastest-levenshtein';
import { stemmer } from 'stemmer';
import type { Conjecture } from '../ranker/conjecture.ts';
import type { Space } from '../ranker/space.ts';
import { cosines } from '../ranker/terms/term-index.ts';
import { termIds } from '../ranker/terms/term-counts.ts';
import { highest, top } from '../ranker/top.ts';
import { shapeOf, type FormSymbol } from './formula-form.ts';
import { oncePerReading, readingAt, singular, type Reading } from './reading.ts';

/**
 * Wordings that mean the same. Whatever is not listed here counts, and so does the order of the
 * words, which keeps a statement apart from its dual, its converse and its negation.
 */
const rewordings: [RegExp, string][] = [
  [/\\(?:begin|end)\{\w+\*?\}|\\(?:emph|text[a-z]{2}|em|it|bf|item|noindent|par)\b|\\\W/g, ' '],
  [/<br ?\/?>|\[\[(?:[^[\]|]*\|)?/g, ' '],
  [/[\s~]+/g, ' '],
  [/\b(?:if,? and only if|(?:exactly|precisely) (?:when|if))\b/gi, 'iff'],
  [/\bthere (?:is|are|exists?)\b/gi, 'exist'],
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
  return (plain.match(proseToken) ?? []).flatMap((word): FormSymbol[] => {
    if (/^[b-rt-zA-Z]$/.test(word)) return [{ name: word, variable: true }];
    const name = word.toLowerCase();
    return filler.has(name) ? [] : [{ name: singular(name), written: word }];
  });
}

/** A reference leaves its label, because it matters which statement is meant. */
const proseSymbols = oncePerReading(({ prose, plain }) =>
  prose.map((written, at) => {
    const text = plain(written.replace(/\\(?:[cC]|eq|auto)?ref\b/g, ' '));
    return symbolsIn(at === 0 ? text.trimStart() : ` ${text}`);
  }),
);

/** A letter that stands nowhere but in one script is part of a name, as in T_s and T_d. */
function withScriptAsName(symbol: FormSymbol, at: number, all: FormSymbol[]): FormSymbol {
  const isScript =
    symbol.variable && /^[_^]$/.test(all[at - 2]?.name ?? '') && all[at + 1]?.name === '}';
  const isAlone = isScript && all.filter(({ name }) => name === symbol.name).length === 1;
  return isAlone ? { name: symbol.name } : symbol;
}

const content = oncePerReading((reading) => {
  const forms = reading.forms();
  return proseSymbols(reading)
    .flatMap((words, at) => [...words, ...(forms[at]?.symbols ?? [])])
    .filter(({ name }, at, all) => name !== ',' || !all[at + 1]?.variable)
    .map(withScriptAsName);
});

/** What needs no formula to be parsed: the words that cannot as well stand between dollars. */
const wording = oncePerReading((reading) =>
  proseSymbols(reading)
    .flat()
    .filter(({ name }) => /^\p{L}{4}/u.test(name)),
);

/** How many symbols must be added, dropped or changed. All variables count as one symbol. */
function editsBetween(...both: [FormSymbol[], FormSymbol[]]): number {
  const codes = new Map<string, string>();
  const [a, b] = both.map((symbols) =>
    symbols.map(({ name, variable }) => {
      const key = variable ? '' : name;
      if (!codes.has(key)) codes.set(key, String.fromCharCode(codes.size));
      return codes.get(key);
    }),
  );
  return distance(a!.join(''), b!.join(''));
}

/** The symbols of `a` that `b` lacks, or has less often. */
function surplus(a: FormSymbol[], b: FormSymbol[]): string[] {
  const unmatched = b.map(({ name }) => name);
  const extra = a.filter(({ name, variable }) => {
    const at = unmatched.indexOf(name);
    if (at >= 0) unmatched.splice(at, 1);
    return at < 0 && !variable && !/^[{}]$/.test(name);
  });
  return [...new Set(extra.map(({ name, written }) => written ?? name))];
}

/** A word that the library lacks is taken for the one beside it in the original, if it is a slip away. */
function withoutSlips(space: Space, symbols: FormSymbol[], original: FormSymbol[]): FormSymbol[] {
  return symbols.map((symbol, at) => {
    const [written, meant] = [symbol.name, original[at]?.name ?? ''];
    if (written === meant || !/^\p{L}{5,}$/u.test(written)) return symbol;
    // "Unbounded" and "acyclic" are no slips.
    if (written[0] !== meant[0] || termIds(space.views.words).has(stemmer(written))) return symbol;
    const isSwap = [...written].sort().join('') === [...meant].sort().join('');
    return distance(written, meant) <= (isSwap ? 2 : 1) ? original[at]! : symbol;
  });
}

/** A statement that says nearly what a conjecture says, and the symbols that only one of them has. */
export interface Variant {
  at: number;
  added: string[];
  dropped: string[];
}

export interface Likes {
  /** The same but for punctuation, spacing, markup, macros, filler, slips and the variables' names. */
  copies: number[];
  /** The closest of the others, if it is close: a dual, say, or a version with one more hypothesis. */
  variant?: Variant;
}

/** Fewer symbols say too little to be a copy of anything but the very same text. */
const fewestSymbols = 2;
const candidates = 12;
/** As a share of the highest. */
const leastLikeness = 0.6;
const mostDifferences = 3;
const mostEdits = (symbols: number): number => Math.min(4, Math.round(symbols / 8));

function mostAlike({ views }: Space, { vectors }: Conjecture, similarity: Float32Array): number[] {
  // Words and operator subtrees stay when variables are renamed.
  const likeness = cosines(views.words, vectors.words);
  const bySubtrees = cosines(views.subtrees, vectors.subtrees);
  for (let at = 0; at < likeness.length; at++)
    likeness[at]! += bySubtrees[at]! + 0.1 * similarity[at]!;
  const best = top(likeness, candidates, leastLikeness * highest(likeness));
  return [...new Set([...best, ...top(similarity, 2)])];
}

/** Copies are positions, ascending. `similarity` is in the view `text`. */
export function likesOf(
  space: Space,
  conjecture: Conjecture,
  reading: Reading,
  similarity: Float32Array,
): Likes {
  const mine = content(reading);
  const copies: number[] = [];
  let variant: Variant | undefined;
  let fewestEdits = mostEdits(mine.length) + 1;
  for (const at of mostAlike(space, conjecture, similarity)) {
    if (space.statements[at]!.text.trim() === conjecture.text.trim()) {
      copies.push(at);
      continue;
    }
    const other = readingAt(space, at);
    if (mine.length < fewestSymbols) continue;
    // Most candidates are told apart before their formulas are parsed. One more edit may be a slip.
    if (editsBetween(wording(reading), wording(other)) > mostEdits(mine.length) + 1) continue;
    const theirs = content(other);
    const mended = withoutSlips(space, mine, theirs);
    const edits = editsBetween(mended, theirs);
    if (edits === 0 && shapeOf(mended) === shapeOf(theirs)) copies.push(at);
    else if (edits < fewestEdits) {
      const [added, dropped] = [surplus(mended, theirs), surplus(theirs, mended)];
      if (added.length + dropped.length > mostDifferences) continue;
      variant = { at, added, dropped };
      fewestEdits = edits;
    }
  }
  return { copies: copies.sort((a, b) => a - b), variant };
}
