// Pre-tokenizers split a text into the words that the model then cuts into pieces.
import { byteSpeller } from './library.ts';
import { literalPattern, patternOf } from './patterns.ts';
import type { Behavior, Step } from './tokenizer-format.ts';
import { bytewise, matchesOf, prefixed, sliced, type Tracked } from './tracked.ts';

export type PreTokenizer = (input: Tracked) => Tracked[];

const punctuation = String.raw`\p{P}!-\/:-@\[-\x60\{-~`;
const letter = String.raw`\p{Alphabetic}\p{M}\p{Nd}\p{Pc}\p{Join_Control}`;
/** JavaScript's `\s` differs from it in U+0085 and U+FEFF. */
const space = String.raw`\p{White_Space}`;
const gpt2Word = String.raw`'(?:[stmd]|re|ve|ll)| ?\p{L}+| ?\p{N}+| ?[^${space}\p{L}\p{N}]+|${space}+(?![^${space}])|${space}+`;

const all = (source: string): RegExp => new RegExp(source, 'gsu');

/** Each match is a word, and the rest is dropped. */
function matches(source: string): PreTokenizer {
  const pattern = all(source);
  return (input) => matchesOf(pattern, input.text).map(([start, end]) => sliced(input, start, end));
}

/** Whether a stretch of text joins the one before it, given which of the two are delimiters. */
const joins: Record<Behavior, (before: boolean, after: boolean) => boolean> = {
  Removed: () => false,
  Isolated: () => false,
  MergedWithPrevious: (before, after) => !before && after,
  MergedWithNext: (before, after) => before && !after,
  Contiguous: (before, after) => before === after,
};

/** The matches are the delimiters, or with `invert` the stretches between them are. */
function splitAt(pattern: RegExp, behavior: Behavior, invert = false): PreTokenizer {
  return (input) => {
    const words: [start: number, end: number][] = [];
    let done = 0;
    let previous: boolean | undefined;
    function takeUntil(end: number, delimiter: boolean): void {
      if (previous !== undefined && joins[behavior](previous, delimiter)) words.at(-1)![1] = end;
      else if (!delimiter || behavior !== 'Removed') words.push([done, end]);
      [done, previous] = [end, delimiter];
    }
    for (const [start, end] of matchesOf(pattern, input.text)) {
      if (start > done) takeUntil(start, invert);
      takeUntil(end, !invert);
    }
    if (done < input.text.length) takeUntil(input.text.length, invert);
    return words.filter(([start, end]) => start < end).map((word) => sliced(input, ...word));
  };
}

function metaspace({ replacement = '▁', ...step }: Step): PreTokenizer {
  const scheme = step.add_prefix_space === false ? 'never' : (step.prepend_scheme ?? 'always');
  const split = splitAt(literalPattern(replacement), 'MergedWithNext');
  return ({ text, origins }) => {
    const marked = { text: text.replaceAll(' ', () => replacement), origins };
    const wanted = scheme === 'always' || (scheme === 'first' && origins[0]?.[0] === 0);
    const whole =
      wanted && !marked.text.startsWith(replacement) ? prefixed(replacement, marked) : marked;
    return step.split === false ? [whole] : split(whole);
  };
}

function byteLevel({ add_prefix_space, use_regex = true }: Step): PreTokenizer {
  const split: PreTokenizer = use_regex ? matches(gpt2Word) : (input) => [input];
  const spell = byteSpeller();
  return (input) =>
    split(add_prefix_space && input.text[0] !== ' ' ? prefixed(' ', input) : input).map((word) =>
      bytewise(word, spell),
    );
}

function preTokenizerOf(step: Step): PreTokenizer {
  switch (step.type) {
    case 'BertPreTokenizer':
      return matches(`[^${space}${punctuation}]+|[${punctuation}]`);
    case 'Whitespace':
      return matches(`[${letter}]+|[^${letter}${space}]+`);
    case 'WhitespaceSplit':
      return matches(`[^${space}]+`);
    case 'FixedLength':
      return matches(`.{1,${step.length ?? 5}}`);
    case 'CharDelimiterSplit':
      return splitAt(literalPattern(step.delimiter!), 'Removed');
    case 'Punctuation':
      return splitAt(all(`[${punctuation}]`), step.behavior ?? 'Isolated');
    case 'Digits':
      return splitAt(/\p{N}/gu, step.individual_digits ? 'Isolated' : 'Contiguous');
    case 'Split':
      return splitAt(patternOf(step), step.behavior!, step.invert);
    case 'Metaspace':
      return metaspace(step);
    case 'ByteLevel':
      return byteLevel(step);
    default:
      throw new Error(`its pre-tokenizer ${step.type} is not supported`);
  }
}

export function preTokenizerChain(steps: readonly Step[]): PreTokenizer {
  const splitters = steps.map(preTokenizerOf);
  return (input) => splitters.reduce((words, split) => words.flatMap(split), [input]);
}
