import { seededRandom } from '@mathlens/core/random';

/**
 * A made-up book in LaTeX. Its words say nothing of its premises: each lemma cites the one before it,
 * and the definition that opens its section.
 */
export function bookParts(sections = 6, lemmas = 9) {
  const random = seededRandom('book');
  const words = 'ring field ideal module sheaf scheme cover point limit group space curve'.split(
    ' ',
  );
  const word = () => words[Math.floor(random() * words.length)];
  const claim = () =>
    `Each ${word()} ${word()} has a ${word()} with $\\Hom(x, y) = ${Math.floor(random() * 40)}$.`;
  return Array.from({ length: sections }, (_, section) => [
    `\\section{Part ${section}}\n\\begin{definition}\\label{d${section}}${claim()}\\end{definition}`,
    ...Array.from({ length: lemmas }, (_, at) => {
      const before = at ? `, \\ref{l${section}-${at - 1}}` : '';
      const inside = at === 3 ? ` See \\ref{d${section}}.` : '';
      return `\\begin{lemma}\\label{l${section}-${at}}${claim()}${inside}\\end{lemma}\n\\begin{proof}By \\ref{d${section}}${before}.\\end{proof}`;
    }),
  ]).flat();
}

export const bookOf = (parts, macros = String.raw`\newcommand{\Hom}{\mathrm{Hom}}`) =>
  `\\documentclass{book}\n${macros}\n\\begin{document}\n${parts.join('\n')}\n\\end{document}\n`;
