import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readDistinctFormulas } from '@mathlens/corpus';
import { expect, test } from 'vitest';
import { inRange, parses } from './latex-range.ts';

const archive = join(process.env.MATHLENS_DATA ?? '', 'arqmath', 'threads.tar.gz');

test("98% of the formulas of 3 to 64 tokens in ARQMath's threads parse", async ({ skip }) => {
  skip(!existsSync(archive), 'MATHLENS_DATA has no arqmath/threads.tar.gz');
  const formulas = [];
  for await (const batch of readDistinctFormulas([archive]))
    formulas.push(...batch.filter(inRange));
  const counts = { all: formulas.length, parsed: formulas.filter(parses).length };
  console.log(counts);
  expect(counts.all).toBeGreaterThan(38_000);
  expect(counts.parsed / counts.all).toBeGreaterThanOrEqual(0.98);
});
