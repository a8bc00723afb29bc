import { describe, expect, it } from 'vitest';
import { readNaturalProofs } from '../src/library/naturalproofs.ts';

describe.skipIf(!process.env.MATHLENS_DATA)('Stacks (skipped unless MATHLENS_DATA is set)', () => {
  it('gives the statements and the evaluation theorems that NaturalProofs published', async () => {
    const { library, evaluation } = await readNaturalProofs();
    expect([library.statements.length, evaluation.length]).toEqual([15_134, 1551]);
  });
});
