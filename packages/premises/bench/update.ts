// Times an update after one edited lemma, on a copy of all of Stacks:
// node --import tsx packages/premises/bench/update.ts FOLDER
// The copy and its index are made in FOLDER, unless they are there already.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { stacksFiles } from '../src/data.ts';
import { askPremises, readIndex, refreshIndex } from '../src/finder.ts';
import { report } from './timing.ts';

const folder = process.argv[2];
if (!folder) throw new Error('Name a folder for the copy of Stacks and its index.');
const [sources, indexFolder] = [join(folder, 'stacks'), join(folder, 'index')];
const bin = fileURLToPath(new URL('../../cli/bin/mathlens.js', import.meta.url));
const premises = (...args: string[]): unknown =>
  execFileSync(process.execPath, [bin, 'premises', ...args], { stdio: 'pipe' });

if (!existsSync(indexFolder)) {
  for (const path of await stacksFiles()) cpSync(path, join(sources, basename(path)));
  await report('Training', [() => premises('train', '--library', sources, '--out', indexFolder)]);
}

const chapter = join(sources, 'algebra.tex');
const original = readFileSync(chapter, 'utf8');
let edits = 0;

function edit(): void {
  const sentence = `Moreover $x^{${++edits}} = 0$.`;
  writeFileSync(chapter, original.replace('\\end{lemma}', `${sentence}\n\\end{lemma}`));
}

let index = await readIndex(indexFolder);

/** An index is searchable only after its first question, so that is counted too. */
async function refresh(): Promise<void> {
  edit();
  const update = await refreshIndex(index);
  if (update.changed.length !== 1) throw new Error(`${update.changed.length} statements changed.`);
  index = update.index;
  await askPremises(index, { id: update.changed[0] });
}

function command(): void {
  edit();
  premises('update', '--index', indexFolder);
}

try {
  console.log(`${index.statements.length} statements`);
  await report('An update and a suggestion, as under serve --watch', Array(5).fill(refresh));
  await report('The command', Array(5).fill(command));
} finally {
  writeFileSync(chapter, original);
}
