// Times suggestions: node --import tsx packages/premises/bench/suggest.ts INDEX
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { askPremises, readIndex } from '../src/finder.ts';
import { report } from './timing.ts';

const folder = process.argv[2];
if (!folder) throw new Error('Name a folder that "mathlens premises train" wrote.');

const index = await readIndex(folder);
const { statements } = index;
const drawn = Array.from({ length: 220 }, (_, at) => Math.floor((at * statements.length) / 220));
// The added sentence makes each a new text, which has to be parsed.
const texts = drawn.map((at) => `${statements[at]!.text} Moreover, $x^{${at}} = 0$.`);
const suggestions = texts.map((text) => () => askPremises(index, { text }));
console.log(`${index.statements.length} statements`);
await report('Warming up', suggestions.slice(0, 20));
await report('A suggestion', suggestions.slice(20));
await report(
  'One for a statement of the library',
  drawn.map((at) => () => askPremises(index, { id: statements[at]!.id })),
);
const bin = fileURLToPath(new URL('../../cli/bin/mathlens.js', import.meta.url));
await report(
  'The command',
  texts
    .slice(0, 5)
    .map(
      (text) => () =>
        execFileSync(process.execPath, [bin, 'premises', 'suggest', '--index', folder, text]),
    ),
);
