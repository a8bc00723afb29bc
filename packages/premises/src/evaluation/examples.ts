// Sample conjectures with their suggestions, for the report.
import { mathSpans } from '@mathlens/latex';
import type { PremiseRanks } from './evaluation.ts';
import type { Statement } from '../library/task.ts';
import { piecesOf, type Piece } from '../library/tokens.ts';
import { expandTemplates } from '../library/wiki.ts';

/** The beginning of a statement, as prose and formulas in turn. */
export interface Excerpt extends Omit<Statement, 'text'> {
  pieces: Piece[];
  /** About the same stretch with its dollars and its markup. Results of older versions lack it. */
  written?: string;
}

export interface ExampleConjecture {
  conjecture: Excerpt;
  /** The model's first suggestions. A hit is a premise that the proof uses. */
  suggestions: (Excerpt & { hit: boolean })[];
  /** How many premises the proof uses. */
  premises: number;
  /** The best placed of those that were not suggested. */
  missed: (Excerpt & { rank: number })[];
}

/** Up to a space, and never into a formula. */
function beginningOf(text: string, characters: number): string {
  const whole = expandTemplates(text.normalize('NFC')).trim();
  if (whole.length <= characters) return whole;
  const space = whole.slice(0, characters + 1).search(/\s\S*$/);
  const cut = space < 0 ? characters : space;
  const formula = mathSpans(whole).find(({ start, end }) => start < cut && cut < end);
  // A statement that is one long formula would leave nothing.
  const end = formula && (formula.start > characters / 4 ? formula.start : formula.end);
  return `${whole.slice(0, end ?? cut)}${end === whole.length ? '' : ' …'}`;
}

/** Ends within `characters`, and never inside a formula. The pieces have no wiki or Markdown marks. */
export function excerptOf({ id, title, text }: Statement, characters: number = 400): Excerpt {
  const pieces: Piece[] = [];
  const excerpt = { id, title, pieces, written: beginningOf(text, characters) };
  let room = characters;
  for (const { kind, text: written } of piecesOf(text)) {
    const shown =
      kind === 'math' ? written : written.replace(/'{2,}|\*\*|(?<=\n):+/g, '').replace(/\s+/g, ' ');
    if (shown.length > room) {
      const start = kind === 'math' ? '' : shown.slice(0, shown.lastIndexOf(' ', room) + 1);
      return { ...excerpt, pieces: [...pieces, { kind: 'prose', text: `${start}…` }] };
    }
    room -= shown.length;
    if (shown) pieces.push({ kind, text: shown });
  }
  return excerpt;
}

const mostMissed = 3;

/** `count` conjectures at even steps through the list, whether the model did well on them or not. */
export function exampleConjectures(
  statements: readonly Statement[],
  ranked: readonly PremiseRanks[],
  count: number = 5,
): ExampleConjecture[] {
  const excerpt = (at: number): Excerpt => excerptOf(statements[at]!);
  const listed = ranked.filter(({ first }) => first);
  const length = Math.min(count, listed.length);
  return Array.from({ length }, (_, step) => {
    const at = Math.floor((step * listed.length) / length);
    const { conjecture, premises, ranks, first = [] } = listed[at]!;
    return {
      conjecture: excerpt(conjecture),
      suggestions: first.map((one) => ({ ...excerpt(one), hit: premises.includes(one) })),
      premises: premises.length,
      missed: premises
        .map((premise, place) => ({ premise, rank: ranks[place]! }))
        .filter(({ premise }) => !first.includes(premise))
        .sort((a, b) => a.rank - b.rank)
        .slice(0, mostMissed)
        .map(({ premise, rank }) => ({ ...excerpt(premise), rank })),
    };
  });
}
