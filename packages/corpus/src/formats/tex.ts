// The formulas of LaTeX documents, with the files that they include.
import { resolve } from 'node:path';
import { mathSpans } from '@mathlens/latex';
import { joined, type TextChunks } from '../documents/decoding.ts';
import type { Document } from '../documents/documents.ts';
import type { Companions } from '../documents/holding.ts';
import { includedAmong, openerOf } from '../documents/latex/companions.ts';
import { flatten, type FlatDocument } from '../documents/latex/flatten/flatten.ts';
import { usableDefinition } from '../documents/latex/macros.ts';
import { addFormula, nothingFound, type Found } from './found.ts';

/** Resolved paths: of the files that another includes, and of those that one has read so far. */
interface Inclusions {
  included: Promise<Set<string>>;
  read: Set<string>;
}

const inclusions = new WeakMap<Companions, Inclusions>();

function inclusionsOf(companions: Companions = { paths: [] }): Inclusions {
  if (!inclusions.has(companions))
    inclusions.set(companions, { included: includedAmong(companions), read: new Set() });
  return inclusions.get(companions)!;
}

export async function isIncludedByAnother({ name, companions }: Document): Promise<boolean> {
  return (await inclusionsOf(companions).included).has(resolve(name));
}

/** With one row and one column, as `IEEEeqnarray` often has, it is a plain display. */
const singleCell = /^\\begin\{eqnarray\*?\}((?:[^&\\]|\\[^\\])*)\\end\{eqnarray\*?\}$/;

/** Each formula comes with the definitions made up to then. `isWanted` is asked of each offset. */
function* formulasIn(
  { text, definitions }: FlatDocument,
  isWanted: (offset: number) => boolean,
): Generator<Found> {
  let found = nothingFound();
  const onUnclosed = (offset: number): void => void (found.unclosed += Number(isWanted(offset)));
  let next = 0;
  for (const { latex, start, end } of mathSpans(text, { onUnclosed })) {
    let added = '';
    for (; (definitions[next]?.offset ?? end) < end; next++)
      added += usableDefinition(definitions[next]!.source);
    if (added) {
      yield found;
      found = { ...nothingFound(), macros: (found.macros ?? '') + added };
    }
    if (!isWanted(start)) continue;
    const isShort = latex.length < 10_000;
    addFormula(found, (isShort && singleCell.exec(latex)?.[1]) || latex);
  }
  yield found;
}

export async function* texFormulas(
  chunks: TextChunks,
  { name, companions }: Document,
): AsyncGenerator<Found> {
  const root = { path: name, text: await joined(chunks, name) };
  const document = await flatten(root, openerOf(companions, root));
  // The versions of a book include the same chapters, whose formulas count once.
  const { read } = inclusionsOf(companions);
  const others = [...document.included].filter((file) => file !== root).map(({ path }) => path);
  const repeated = new Set(others.filter((path) => read.has(resolve(path))));
  for (const path of [name, ...others]) read.add(resolve(path));
  const problems = document.problems
    .filter(({ path }) => !repeated.has(path))
    .map(({ path, line, message }) => `${path}, line ${line}: ${message}`);
  yield { ...nothingFound(), problems };
  yield* formulasIn(
    document,
    (offset) => repeated.size === 0 || !repeated.has(document.placeAt(offset).path),
  );
}
