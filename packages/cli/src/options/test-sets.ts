// The flags of `probe` that name further test sets.
import type { ExperimentInput } from '@mathlens/experiment';
import { InvalidArgumentError, type Command } from 'commander';
import type { ModelOptions } from './model.ts';
import { collect } from './repeated-flags.ts';

interface TokenLimits {
  minTokens: number;
  maxTokens: number;
}

export interface TestSetOptions {
  testFormulas?: string[];
  testTokens?: TokenLimits[];
}

function tokenLimits(text: string, earlier: TokenLimits[] = []): TokenLimits[] {
  const [, minTokens = 0, maxTokens = 0] = /^(\d+)-(\d+)$/.exec(text.trim())?.map(Number) ?? [];
  if (minTokens < 1 || minTokens > maxTokens)
    throw new InvalidArgumentError('Give the least and the most tokens, such as 31-64.');
  return [...earlier, { minTokens, maxTokens }];
}

export function withTestSetOptions(command: Command): Command {
  return command
    .option(
      '--test-formulas <path>',
      'also score the best layer on this corpus; may be repeated',
      collect,
    )
    .option(
      '--test-tokens <range>',
      'also score it on formulas of other lengths, such as 31-64; may be repeated',
      tokenLimits,
    );
}

/** Each flag adds one set. Another corpus is read as `--formulas` is. */
export function testSetsOf({
  testFormulas = [],
  testTokens = [],
  as,
  fields,
  macros,
}: TestSetOptions & Pick<ModelOptions, 'as' | 'fields' | 'macros'>): ExperimentInput['testSets'] {
  const sets = [
    ...testFormulas.map((formulas) => ({ formulas, as, fields, macros })),
    ...testTokens,
  ];
  return sets.length > 0 ? sets : undefined;
}
