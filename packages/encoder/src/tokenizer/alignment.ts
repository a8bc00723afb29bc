// Turns a formula into the pieces that a model reads, and finds those of each token.
import { InputError } from '@mathlens/core/errors';
import { startsOf } from '@mathlens/compute/packing';
import type { Piece } from './added-tokens.ts';
import { textOf, tokensOf, type Formula, type Span, type WrittenFormula } from '../formula.ts';
import type { TokenizerFiles } from './tokenizer-files.ts';
import { loadTokenizer, type Tokenizer } from './tokenizer.ts';

/** A formula as the model reads it. */
export type Pieces =
  | {
      ids: number[];
      /** For each piece, the index of the token that it is part of, or −1. */
      owners: number[];
    }
  | {
      ids: number[];
      /** For each token of a written formula, its run of pieces. Runs may overlap. */
      runs: Span[];
    };

export interface Alignment {
  pieces: Pieces;
  /** The ids without special pieces, markers and the first copy of a repeated formula. */
  own: number[];
}

/** A formula in which some token would get no vector, or another's. */
export class Unaligned extends InputError {}

/** A token with no piece has an empty run. */
export function runsOf(pieces: Pieces, tokens: number = tokenCount(pieces)): Span[] {
  if ('runs' in pieces) return pieces.runs;
  const runs = new Array<Span>(tokens).fill([0, 0]);
  pieces.owners.forEach((owner, at) => {
    if (owner >= 0) runs[owner] = [runs[owner]![1] ? runs[owner]![0] : at, at + 1];
  });
  return runs;
}

export const tokenCount = (pieces: Pieces): number =>
  'runs' in pieces ? pieces.runs.length : pieces.owners.reduce((a, b) => Math.max(a, b), -1) + 1;

/** A piece's span without the space that it begins with. One that is only space keeps it. */
function trimmed(text: string, [start, end]: Span): Span {
  const covered = text.slice(start, end);
  const { length } = covered.trim();
  const first = end - covered.trimStart().length;
  return length ? [first, first + length] : [start, end];
}

/** How a model is given its formulas. `model` is its name. */
type InputSettings = Omit<TokenizerFiles, 'definition' | 'settings'> & { model: string };

/**
 * The pieces of a text between its markers, once or twice over. Their spans count from the start of
 * the text in its last copy, so those of a first copy are negative.
 */
function markedPieces(
  tokenizer: Tokenizer,
  text: string,
  { markers: [before, after] = ['', ''], repeated }: InputSettings,
): Piece[] {
  const [opening, closing] = [before && `${before} `, after && ` ${after}`];
  const marked = opening + text + closing;
  const whole = repeated ? `${marked} ${marked}` : marked;
  const origin = whole.length - closing.length - text.length;
  return tokenizer.pieces(whole).map(({ id, span }) => {
    const [start, end] = trimmed(whole, span);
    return { id, span: [start - origin, end - origin] };
  });
}

/** The piece that a decoder's text begins with. */
export function startPieceOf({ model, decoder, startPiece }: InputSettings): number {
  const start = startPiece ?? decoder?.startPiece;
  if (start !== undefined) return start;
  throw new InputError(
    `${model} is a decoder that names no piece to begin a text with. Give its tokenizer_config.json a bos_token, or its config.json a bos_token_id.`,
  );
}

/**
 * The special pieces around a text. A decoder parks its attention on the first piece, whose state
 * grows huge, so a start piece stands there whether or not the tokenizer would add one.
 */
function specialPieces(
  tokenizer: Tokenizer,
  [first]: readonly Piece[],
  settings: InputSettings,
): Tokenizer['single'] {
  if (!settings.decoder) return tokenizer.single;
  const start = startPieceOf(settings);
  const inMarker = Boolean(settings.markers?.[0]) && first?.id === start;
  return [inMarker ? [] : [start], []];
}

/** Leaves each token only its last piece, so that the mean of its pieces is that one's state. */
function lastPieces(pieces: Pieces): Pieces {
  if ('runs' in pieces) return { ...pieces, runs: pieces.runs.map(([, end]) => [end - 1, end]) };
  const { ids, owners } = pieces;
  return { ids, owners: owners.map((owner, at) => (owners[at + 1] === owner ? -1 : owner)) };
}

/** The space before a token is the token's, and a piece that covers two has no owner. */
function ownersOf(tokens: readonly string[], pieces: readonly Piece[]): number[] | undefined {
  const text = tokens.join(' ');
  const spaces = startsOf(tokens.map(({ length }) => length + 1)).map((start) => start - 1);
  const owners: number[] = [];
  let token = 0;
  for (const { span } of pieces) {
    const [start, end] = span;
    while (token < tokens.length && start >= spaces[token + 1]!) token++;
    const outside = token === tokens.length || end < 0;
    if (!outside && (start < -1 || text.slice(spaces[token + 1], end).trim())) return undefined;
    owners.push(outside ? -1 : token);
  }
  return owners;
}

function writtenRuns(
  { text, tokens, spans }: WrittenFormula,
  pieces: readonly Piece[],
  shift: number,
): Span[] {
  const inText = ([start, end]: Span): boolean => 0 <= start && start <= end && end <= text.length;
  if (spans.length !== tokens.length || !spans.every(inText)) {
    throw new InputError(`The formula "${text}" needs one span inside its text for each token.`);
  }
  return spans.map(([start, end]) => {
    const overlaps = ({ span }: Piece): boolean =>
      Math.max(start, span[0]) < Math.min(end, span[1]);
    const first = pieces.findIndex(overlaps);
    if (first < 0) return [0, 0];
    let last = first;
    while (last + 1 < pieces.length && pieces[last + 1]!.span[0] < end) last++;
    return [shift + first, shift + last + 1];
  });
}

export function align(formula: Formula, tokenizer: Tokenizer, settings: InputSettings): Alignment {
  const { model, pooling = 'mean' } = settings;
  if (pooling !== 'mean' && pooling !== 'last')
    throw new InputError(`There is no pooling "${String(pooling)}". Choose mean or last.`);
  const [text, tokens] = [textOf(formula), tokensOf(formula)];
  const found = markedPieces(tokenizer, text, settings);
  const [before, after] = specialPieces(tokenizer, found, settings);
  const ids = [...before, ...found.map(({ id }) => id), ...after];
  let pieces: Pieces;
  if ('text' in formula) pieces = { ids, runs: writtenRuns(formula, found, before.length) };
  else {
    const owners = ownersOf(tokens, found);
    if (!owners) {
      throw new Unaligned(
        `The tokenizer of ${model} makes pieces that reach across the tokens of "${text}", so they cannot be aligned.`,
      );
    }
    pieces = { ids, owners: [...before.map(() => -1), ...owners, ...after.map(() => -1)] };
  }
  const lost = runsOf(pieces, tokens.length).findIndex(([start, end]) => start === end);
  if (lost >= 0) {
    throw new Unaligned(
      `The tokenizer of ${model} drops ${JSON.stringify(tokens[lost])} from the formula "${text}", so that token would have no vector.`,
    );
  }
  const own = found.filter(({ span }) => span[1] >= 0 && span[0] < text.length);
  return { pieces: pooling === 'last' ? lastPieces(pieces) : pieces, own: own.map(({ id }) => id) };
}

export function pieceAligner(files: TokenizerFiles, model: string): (formula: Formula) => Pieces {
  const tokenizer = loadTokenizer(files, model);
  return (formula) => align(formula, tokenizer, { ...files, model }).pieces;
}
