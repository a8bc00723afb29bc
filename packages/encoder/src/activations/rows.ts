// Finds the rows of some formulas in a file of activations, and reads them.
import { InputError } from '@mathlens/core/errors';
import { fromHalf } from '@mathlens/core/safetensors';
import type { Vectors } from '../encoder.ts';
import type { ActivationFile, RowRange } from './activation-file.ts';

export interface ListedFormula {
  latex: string;
  tokens: readonly string[];
}

/** A formula with its rows. The range is empty if the file has no vectors for it. */
export interface LocatedFormula extends ListedFormula {
  rows: RowRange;
  /** The file cuts its words into other tokens, so its rows are of no use. */
  hasOtherTokens?: true;
}

const figure = (count: number): string => count.toLocaleString('en-US');
const tokenKey = (tokens: readonly string[]): string => tokens.join('\n');
const mend = '"mathlens tokens" prints the formulas and tokens that need rows, in their order.';
const drift =
  'If an earlier version of mathlens listed them, make the file again: this one may find other formulas, and reads a bare word such as cos as one token.';

/** Earlier versions gave a bare word such as `cos` a token for each letter. */
const spelt = (tokens: readonly string[]): string[] =>
  tokens.flatMap((token) => (/^[A-Za-z.]+$/.test(token) ? [...token] : token));

/** The tokens that have rows, for each of `all`, once the file has proved to be for those formulas. */
function rowTokens(
  file: ActivationFile,
  all: readonly ListedFormula[],
  corpus: string,
): (readonly string[])[] {
  const { path, rows } = file;
  const recorded = file.tokens();
  if (recorded && recorded.length !== all.length)
    throw new InputError(
      `The metadata of ${path} lists ${figure(recorded.length)} formulas, and ${corpus} has ${figure(all.length)} that parse. ${mend} ${drift}`,
    );
  for (const [at, tokens] of recorded?.entries() ?? []) {
    const expected = all[at]!.tokens;
    if (tokens.length === 0 || tokenKey(spelt(tokens)) === tokenKey(spelt(expected))) continue;
    throw new InputError(
      `Formula ${figure(at + 1)} is "${tokens.join(' ')}" (${tokens.length} tokens) in the metadata of ${path}, and "${expected.join(' ')}" (${expected.length}) in ${corpus}. ${mend}`,
    );
  }
  const held = recorded ?? all.map(({ tokens }) => tokens);
  const total = held.reduce((sum, { length }) => sum + length, 0);
  if (total === rows) return held;
  const counted = recorded
    ? `its metadata lists ${figure(total)} tokens`
    : `the ${figure(all.length)} formulas of ${corpus} have ${figure(total)} tokens`;
  throw new InputError(
    `Each layer of ${path} has ${figure(rows)} rows, and ${counted}. A row is one token, not one of a model's pieces. ${mend}${recorded ? '' : ` ${drift}`}`,
  );
}

/**
 * Looks up the `wanted` formulas in a file that was written for `all`. Vectors may depend on how a
 * formula is spelt, so a repeated one takes the first rows with its own LaTeX, if there are any.
 * `corpus` names the origin of `all` in messages.
 */
export function locateFormulas(
  file: ActivationFile,
  all: readonly ListedFormula[],
  wanted: readonly ListedFormula[] = all,
  corpus: string = 'the corpus',
): LocatedFormula[] {
  const held = rowTokens(file, all, corpus);
  const spellings = new Map(wanted.map(({ tokens }) => [tokenKey(tokens), [] as LocatedFormula[]]));
  let end = 0;
  for (const [at, formula] of all.entries()) {
    const start = end;
    end += held[at]!.length;
    const key = tokenKey(formula.tokens);
    const fits = end === start || tokenKey(held[at]!) === key;
    const found: Omit<LocatedFormula, keyof ListedFormula> = fits
      ? { rows: [start, end] }
      : { rows: [start, start], hasOtherTokens: true };
    spellings.get(key)?.push({ ...formula, ...found });
  }
  return wanted.map(({ latex, tokens }) => {
    const same = spellings.get(tokenKey(tokens))!;
    if (same.length === 0) throw new InputError(`${latex} is no formula of ${corpus}.`);
    const withRows = same.filter(({ rows }) => rows[1] > rows[0]);
    return withRows.find((one) => one.latex === latex) ?? withRows[0] ?? same[0]!;
  });
}

const widened = (vectors: Vectors): Float32Array =>
  vectors instanceof Uint16Array ? fromHalf(vectors) : vectors;

function checkFinite(
  vectors: Float32Array,
  { latex, tokens, rows }: LocatedFormula,
  place: string,
): void {
  for (let at = 0; at < vectors.length; at++) {
    if (Number.isFinite(vectors[at])) continue;
    const token = Math.floor(at / (vectors.length / tokens.length));
    const [value, cause] = Number.isNaN(vectors[at])
      ? ['NaN', 'The mean of no pieces gives that, and so does an overflow in float16.']
      : ['an infinite number, or one beyond float32,', 'If float16 overflowed, use float32.'];
    throw new InputError(
      `${place} has ${value} in row ${rows[0] + token}, counted from 0: the token ${tokens[token]} of ${latex}. ${cause}`,
    );
  }
}

/** `readActivations`, with `float16` left as bits. */
export async function readRows(
  file: ActivationFile,
  layer: number,
  formulas: readonly LocatedFormula[],
): Promise<Vectors[]> {
  const hasRows = ({ rows }: LocatedFormula): boolean => rows[1] > rows[0];
  const distinct = new Map(formulas.filter(hasRows).map((one) => [one.rows[0], one]));
  const inOrder = [...distinct.values()].sort((a, b) => a.rows[0] - b.rows[0]);
  const ranges = inOrder.map(({ rows }) => rows);
  const byFirstRow = new Map<number, Vectors>();
  for await (const vectors of file.read(layer, ranges)) {
    const formula = inOrder[byFirstRow.size]!;
    checkFinite(widened(vectors), formula, `layer.${layer} in ${file.path}`);
    byFirstRow.set(formula.rows[0], vectors);
  }
  return formulas.map((one) => (hasRows(one) ? byFirstRow.get(one.rows[0])! : new Float32Array()));
}

/** Each formula's vectors in one layer, [tokens, width]. No other rows are held in memory. */
export async function readActivations(
  file: ActivationFile,
  layer: number,
  formulas: readonly LocatedFormula[],
): Promise<Float32Array[]> {
  return (await readRows(file, layer, formulas)).map(widened);
}
