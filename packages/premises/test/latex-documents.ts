// Small LaTeX documents, and the library that is read from them.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { scratchFolder } from '../../../test/scratch.ts';
import { readLibrary } from '../src/library/library.ts';

const { raw } = String;
export const lemma = (label, text = 'Text.') =>
  raw`\begin{lemma}\label{${label}}${text}\end{lemma}` + '\n';
export const proof = (text, title = '') => raw`\begin{proof}${title} ${text}\end{proof}` + '\n';
export const paper = (body, preamble = '') =>
  ['\\documentclass{article}', preamble, '\\begin{document}', body, '\\end{document}'].join('\n');

/** Reads the folder, or the file `root` in it. `links` has each statement's premises by its id. */
export async function read(files, { root = '', ...options } = {}) {
  const folder = scratchFolder();
  for (const [name, text] of Object.entries(
    typeof files === 'string' ? { 'a.tex': files } : files,
  )) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  const passed = [];
  const onPassedOver = ({ reason, place }) =>
    passed.push(`${reason}: ${place.slice(folder.length + 1)}`);
  const macros = options.macros && join(folder, options.macros);
  const library = await readLibrary([join(folder, root)], { ...options, macros, onPassedOver });
  const ids = library.statements.map(({ id }) => id);
  const links = Object.fromEntries(
    ids.map((id, at) => [id, library.citations[at].map((premise) => ids[premise]).join(' ')]),
  );
  return { ...library, ids, links, passed, folder };
}
