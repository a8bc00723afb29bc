// Which tokens attend to each other in each Siamese model, and their vocabularies.
import type { StatementToken } from '../library/tokens.ts';
import type { SiameseModel } from './settings.ts';

/** Tokens that share an embedding table and, if they have one, an attention block. */
export interface Stream {
  name: string;
  attends: boolean;
  /** The name of the LSTM's input matrix for these tokens. */
  inputMatrix: string;
  /** Tokens with the same number attend to each other. Undefined for a token of another stream. */
  group(token: StatementToken): number | undefined;
}

const ofKind =
  (kind: StatementToken['kind']): Stream['group'] =>
  (token) =>
    token.kind === kind ? 0 : undefined;

/**
 * STAR joins its two blocks' outputs at each position. A block gives zeros where the token is of
 * the other kind, so the LSTM's input matrix falls into one half for each stream.
 */
export const streamsOf: Record<SiameseModel, Stream[]> = {
  star: [
    { name: 'word', attends: true, inputMatrix: 'word.entry', group: ofKind('word') },
    { name: 'math', attends: true, inputMatrix: 'math.entry', group: ofKind('math') },
  ],
  'single-attention': [{ name: 'all', attends: true, inputMatrix: 'entry', group: () => 0 }],
  mathsum: [
    { name: 'word', attends: false, inputMatrix: 'entry', group: ofKind('word') },
    {
      name: 'math',
      attends: true,
      inputMatrix: 'entry',
      group: ({ kind, formula }) => (kind === 'math' ? formula : undefined),
    },
  ],
};

/** Tokens that attend to each other, with their positions in the statement. */
export interface Segment {
  stream: number;
  ids: number[];
  positions: number[];
}

/** A statement as token ids. */
export interface Encoded {
  length: number;
  segments: Segment[];
}

/** A statement with no token reads as one unknown word. */
const blank: StatementToken = { text: '', kind: 'word', formula: -1 };

/** A word and a symbol that look alike, such as "a", are different entries. */
const entryOf = ({ kind, text }: StatementToken): string => (kind === 'math' ? `$${text}` : text);

/** For each stream, the entries that occur twice or more. Id 0 stands for all others. */
export function vocabulariesOf(
  streams: Stream[],
  statements: readonly (readonly StatementToken[])[],
): string[][] {
  return streams.map(({ group }) => {
    const counts = new Map<string, number>();
    for (const token of statements.flat()) {
      if (group(token) !== undefined)
        counts.set(entryOf(token), (counts.get(entryOf(token)) ?? 0) + 1);
    }
    return [
      '',
      ...[...counts]
        .filter(([, count]) => count > 1)
        .map(([entry]) => entry)
        .sort(),
    ];
  });
}

export function statementEncoder(
  streams: Stream[],
  vocabularies: string[][],
  maxTokens: number,
): (tokens: readonly StatementToken[]) => Encoded {
  const ids = vocabularies.map((entries) => new Map(entries.map((entry, id) => [entry, id])));
  return (all) => {
    const tokens = all.length ? all.slice(0, maxTokens) : [blank];
    const segments = streams.flatMap(({ group }, stream) => {
      const groups = new Map<number, Segment>();
      tokens.forEach((token, position) => {
        const number = group(token);
        if (number === undefined) return;
        const segment = groups.get(number) ?? { stream, ids: [], positions: [] };
        segment.ids.push(ids[stream]!.get(entryOf(token)) ?? 0);
        segment.positions.push(position);
        groups.set(number, segment);
      });
      return [...groups.values()];
    });
    return { length: tokens.length, segments };
  };
}
