export type LatexErrorReason =
  | 'empty-formula'
  | 'invalid-character'
  | 'stray-dollar'
  | 'unclosed-bracket'
  | 'unopened-bracket'
  | 'mismatched-bracket'
  | 'missing-delimiter'
  | 'missing-argument'
  | 'missing-operand'
  | 'double-script'
  | 'bad-definition'
  | 'too-long'
  | 'too-deep'
  | 'macro-limit';

/** A formula that cannot be read. `position` is an offset into it, in UTF-16 code units. */
export class LatexError extends Error {
  override name = 'LatexError';
  readonly reason: LatexErrorReason;
  readonly position: number;
  /** The message without the position. */
  readonly problem: string;

  constructor(reason: LatexErrorReason, position: number, problem: string) {
    super(`${problem} (character ${position + 1})`);
    this.reason = reason;
    this.position = position;
    this.problem = problem;
  }
}

export const limits = {
  /** Characters in a formula, before and after its macros are expanded. */
  length: 50_000,
  /** Brackets, arguments and prefix or postfix operators inside one another. */
  nesting: 200,
  /** Uses of macros in one formula, counting those inside other macros. */
  expansions: 10_000,
} as const;

export function tooDeep(position: number): LatexError {
  const problem = `the formula nests more than ${limits.nesting} levels deep; split it`;
  return new LatexError('too-deep', position, problem);
}
