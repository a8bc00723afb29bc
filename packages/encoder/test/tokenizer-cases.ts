// Runs the cases that test/reference/make_tokenizer_fixtures.py writes.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openFiles } from '../src/hub/model-files.ts';
import { plainClass } from '../src/tokenizer/tokenizer-classes.ts';
import { readTokenizerFiles } from '../src/tokenizer/tokenizer-files.ts';
import { loadTokenizer } from '../src/tokenizer/tokenizer.ts';

export const tokenizerIn = async (location) =>
  loadTokenizer(await readTokenizerFiles(await openFiles(location)), 'tiny');

export function vocabularyFiles({ vocab, merges }) {
  if (!merges)
    return {
      'vocab.txt': Object.keys(vocab)
        .sort((a, b) => vocab[a] - vocab[b])
        .join('\n'),
    };
  const lines = ['#version: 0.2', ...merges.map((pair) => pair.join(' '))];
  return { 'vocab.json': JSON.stringify(vocab), 'merges.txt': lines.join('\n') };
}

/** A case with files writes them to a new folder. */
export async function tokenizerOf({ vocabulary, files, ...given }, vocabularies, newFolder) {
  const model = { ...vocabularies[vocabulary], ...given.definition.model };
  const definition = { ...given.definition, model };
  if (!files)
    return loadTokenizer({ definition, settings: { tokenizer_class: plainClass } }, 'tiny');
  const folder = newFolder();
  const contents = {
    'config.json': JSON.stringify(files.config),
    'tokenizer_config.json': JSON.stringify(files.settings),
    ...(files.bare ? vocabularyFiles(model) : { 'tokenizer.json': JSON.stringify(definition) }),
  };
  for (const [name, content] of Object.entries(contents))
    writeFileSync(join(folder, name), content);
  return tokenizerIn({ folder });
}

const agrees = {
  // A space that the tokenizer puts before a text covers nothing here, and a character in Python.
  equal: ([start, end], [from, to]) => start === from && (end === to || end === start),
  wider: ([start, end], [from, to]) => start <= from && (end >= to || end === start),
  none: () => true,
};

/** A text's pieces as the fixture writes them, with Python's offsets wherever ours agree. */
export function piecesBeside(expected, pieces, offsets) {
  const theirs = expected.split(' ').map((piece) => piece.split(',').slice(1).map(Number));
  const shown = (span, at) => (theirs[at] && agrees[offsets](span, theirs[at]) ? theirs[at] : span);
  return pieces.map(({ id, span }, at) => [id, ...shown(span, at)].join()).join(' ');
}
