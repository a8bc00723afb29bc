// Times suggestions: node --import tsx packages/premises/bench/suggest.ts INDEX
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { readIndex, suggestPremises } from '../src/finder.ts';

const folder = process.argv[2];
if (!folder) throw new Error('Name a folder that "mathlens premises train" wrote.');

function report(name: string, runs: (() => unknown)[]): void {
  const times = Float64Array.from(runs, (run) => {
    const start = performance.now();
    run();
    return performance.now() - start;
  }).sort();
  const at = (share: number): string => times[Math.round(share * (times.length - 1))]!.toFixed(0);
  console.log(
    `${name}, ${runs.length} runs: median ${at(0.5)} ms, 95% ${at(0.95)} ms, slowest ${at(1)} ms`,
  );
}

const index = await readIndex(folder);
// The added word makes each a new text, which has to be parsed.
const texts = index.statements.slice(0, 220).map(({ text }) => `Claim. ${text}`);
const suggestions = texts.map((text) => () => suggestPremises(index, text));
console.log(`${index.statements.length} statements`);
report('Warming up', suggestions.slice(0, 20));
report('A suggestion', suggestions.slice(20));
const bin = fileURLToPath(new URL('../../cli/bin/mathlens.js', import.meta.url));
report(
  'The command',
  texts
    .slice(0, 5)
    .map(
      (text) => () =>
        execFileSync(process.execPath, [bin, 'premises', 'suggest', '--index', folder, text]),
    ),
);
