// Counts right and wrong notices: node --import tsx packages/premises/bench/answers.ts LIBRARY...
import { readLibrary, readPsProofWikiLibrary } from '../src/data.ts';
import { askPremises, trainIndex, type Answer, type Statement } from '../src/finder.ts';
import { everyday } from '../test/everyday.ts';

const mostAsked = 150;

/** Each single letter in a formula becomes the next one. */
function renamed(text: string): string {
  const next = (letter: string): string =>
    String.fromCharCode(letter.charCodeAt(0) + (/z/i.test(letter) ? -25 : 1));
  const tokens =
    /\\(?:math|text|operatorname|begin|end)\w* ?(?:\{[^{}]*\}|\w)|\\[a-zA-Z]+|[a-zA-Z]/g;
  const shifted = (formula: string): string =>
    formula.replace(tokens, (token) => (token.length === 1 ? next(token) : token));
  return text.replace(
    /\$\$[^$]+\$\$|\$[^$]+\$|\\\[[^]*?\\\]|\\begin\{(?:eq|al)[^]*?\\end/g,
    shifted,
  );
}

const respaced = (text: string): string => text.replace(/\.\s*$/, '').replace(/\s+/g, '  ');

for (const path of process.argv.slice(2)) {
  const library = await (path === 'ps-proofwiki' ? readPsProofWikiLibrary() : readLibrary([path]));
  const step = Math.max(5, Math.ceil(library.statements.length / mostAsked));
  const every = (offset: number): Statement[] =>
    library.statements.filter((_, at) => at % step === offset);
  const statements = library.statements.filter((_, at) => at % step !== 0);
  // No notice depends on the ranker, so it need not learn.
  const citations = statements.map(() => []);
  const index = trainIndex({ statements, citations, macros: library.macros });
  const texts = (offset: number): string[] => every(offset).map(({ text }) => text);
  const isWeak = ({ weakMatch }: Answer): boolean => weakMatch;
  const isCopy = ({ alreadyStated }: Answer): boolean => alreadyStated.length > 0;
  const trials: [string, string[], (answer: Answer) => boolean][] = [
    ['everyday sentences called weak', everyday, isWeak],
    ['held-out statements called weak', texts(0), isWeak],
    ['the same with other variables', texts(0).map(renamed), isWeak],
    ['held-out statements called copies', texts(0), isCopy],
    ['copies found, with other spacing and no full stop', texts(1).map(respaced), isCopy],
    ['copies found, with other variables', texts(1).map(renamed), isCopy],
  ];
  console.log(path);
  for (const [name, asked, holds] of trials) {
    let count = 0;
    for (const text of asked) count += Number(holds(await askPremises(index, { text, top: 1 })));
    console.log(`  ${name}: ${count} of ${asked.length}`);
  }
}
