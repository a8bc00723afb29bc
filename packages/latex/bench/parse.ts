// Speed of operatorTree on one core: on a file with a formula a line, then on growing formulas.
// Usage: node --import tsx packages/latex/bench/parse.ts formulas.txt
import { readFileSync } from 'node:fs';
import { LatexError, operatorTree } from '../src/index.ts';

/** The median time of `work`, in seconds. */
function seconds(runs: number, work: () => void): number {
  const times = Array.from({ length: runs }, () => {
    const start = performance.now();
    work();
    return (performance.now() - start) / 1000;
  });
  return times.sort((a, b) => a - b)[runs >> 1]!;
}

/** The number of tokens, or undefined if the formula does not parse. */
function countTokens(latex: string): number | undefined {
  try {
    return operatorTree(latex).tokens.length;
  } catch (error) {
    if (error instanceof LatexError) return undefined;
    throw error;
  }
}

const path = process.argv[2];
if (path) {
  const all = readFileSync(path, 'utf8').split('\n').filter(Boolean);
  // Formulas that do not parse stay in, since refusing them takes time too.
  const usual = all.filter((latex) => {
    const count = countTokens(latex);
    return count === undefined || (count >= 3 && count <= 64);
  });
  for (const [label, formulas] of Object.entries({ '3 to 64 tokens': usual, 'any length': all })) {
    const time = seconds(3, () => formulas.forEach(countTokens));
    console.log(
      `${label}: ${formulas.length} formulas, ${Math.round(formulas.length / time)} a second`,
    );
  }
}

const lengths = [500, 5_000, 48_000];
console.log(`\nNanoseconds a character at lengths ${lengths.join(', ')}`);
for (const unit of ['x^2+', 'a_1,', '|x|<', '\\frac{a}{f(b)}', '\\int x\\,dx+', 'a&=b\\\\']) {
  const costs = lengths.map((length) => {
    const latex = `${unit.repeat(length / unit.length)}1`;
    const repeats = Math.ceil(100_000 / length);
    const time = seconds(7, () => {
      for (let run = 0; run < repeats; run++) operatorTree(latex);
    });
    return ((time * 1e9) / repeats / latex.length).toFixed(0).padStart(7);
  });
  console.log(unit.padEnd(16) + costs.join(''));
}
