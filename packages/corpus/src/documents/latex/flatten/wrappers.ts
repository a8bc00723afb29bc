// Tells the author's commands and environments that stand for structure, which a reader must see
// written out, from those that are only notation.
import {
  commandDefiners,
  environmentDefiners,
  type Command,
  type Environment,
} from './definitions.ts';
import { isProof, kindNamedIn, saysProof, usualKind } from '../kinds.ts';
import { referenceCommands } from '../references.ts';
import { theoremDeclarers, type Theorem } from './theorems.ts';

export const includeCommands =
  'input|include|subfile(?:include)?|(?:sub)?(?:import|inputfrom|includefrom)|InputIfFileExists';

const structuralCommand = new RegExp(
  `^(?:${includeCommands}|${referenceCommands}|${theoremDeclarers}|label|uses|proves|index|chapter|(?:sub)*section)$`,
);

/** The readers go by the usual meanings of these, whatever a document or its class makes of them. */
const builtIn = new RegExp(
  `^(?:${theoremDeclarers}|input|include|subfile|(?:eq|auto|c|C|hyper|page)?ref|label|index|cite|uses|proves|lean|leanok|chapter|(?:sub)*section|begin|end|item|title|maketitle|qed|(?:end)?proof|\\\\)$`,
);

export const isBuiltIn = (name: string): boolean => builtIn.test(name);

/** Environments that stand within a formula or a line, so that a macro with one is notation. */
const inner =
  /^(?:array|.*matrix|.?cases|aligned(?:at)?|gathered|split|subarray|tabular|tikz.*|.*picture|minipage|xy|CD)\*?$/;
const display =
  /^(?:equation|x*align(?:at)?|flalign|eqnarray|gather|multline|displaymath|math)\*?$/;
const definer = new RegExp(`^(?:${commandDefiners}|${environmentDefiners}|newtcolorbox)$`);

/** A conditional that tests a switch, and neither the mode nor an argument as notation does. */
const dependsOnVersion =
  /^\s*\\if(?!mmode|x|f\b|str|blank|case|num\s*#|thenelse(?!\s*\{\s*\\boolean))[A-Za-z]/;

/** Dollars within braces belong to some box within a formula. */
function hasOuterDollar(code: string): boolean {
  let depth = 0;
  for (const [mark] of code.matchAll(/\\[^]|[{}$]/g)) {
    if (mark === '{') depth++;
    else if (mark === '}') depth--;
    else if (depth === 0 && (mark === '$' || mark === '\\(' || mark === '\\)')) return true;
  }
  return false;
}

export function wrapsStructure(
  { parameters, body }: Command,
  wrappers: ReadonlySet<string>,
): boolean {
  // What looks ahead cannot be written out by filling in arguments.
  if (/\\@if(?:nextchar|star)|\\futurelet/.test(body)) return false;
  const takesArguments = parameters.length > 0;
  // An empty body is how authors comment out a passage.
  if (takesArguments && (!body.trim() || hasOuterDollar(body))) return true;
  if (takesArguments && dependsOnVersion.test(body)) return true;
  if (/^\s*(?:\$\$|\\[()])\s*$/.test(body) || saysProof(body)) return true;
  const commands = /\\(?:(?:begin|end)\s*\{([^{}]*)\}|([A-Za-z@]+|[^]))/g;
  return [...body.matchAll(commands)].some(([, environment, name = '']) => {
    if (environment !== undefined) return !inner.test(environment);
    if (definer.test(name)) return takesArguments && !/^(?:.?def|let)$/.test(name);
    return name === '[' || name === ']' || structuralCommand.test(name) || wrappers.has(name);
  });
}

/** Packages' displays, as the standard ones that the formula parser knows. */
export const packageDisplays = ['', '*'].flatMap((star): Environment[] => {
  const option = { fallback: '' };
  const like = (
    name: string,
    standard: string,
    ...parameters: Environment['parameters']
  ): Environment => ({
    name: name + star,
    parameters,
    opening: `\\begin{${standard}}`,
    closing: `\\end{${standard}}`,
  });
  return [
    like('IEEEeqnarray', `eqnarray${star}`, option, 'mandatory'),
    like('dmath', `equation${star}`, option),
    like('darray', `eqnarray${star}`, option),
    like('empheq', `align${star}`, option, 'mandatory'),
    like('xalignat', `align${star}`, 'mandatory'),
    like('xxalignat', `align${star}`, 'mandatory'),
    {
      name: `${star ? 'sub' : ''}numcases`,
      parameters: ['mandatory'],
      opening: '\\[#1\\begin{cases}',
      closing: '\\end{cases}\\]',
    },
  ];
});

/** What is not typeset as LaTeX: comments, code and drawings. */
export const hiddenEnvironments = [
  ...['verbatim', 'verbatim*', 'Verbatim', 'lstlisting', 'minted', 'alltt', 'comment', 'asy'],
  ...['BVerbatim', 'spverbatim', 'tcblisting', 'asydef', 'luacode', 'luacode*', 'pycode'],
  ...['sagesilent', 'sageblock', 'CCSXML', 'tikzpicture', 'filecontents', 'filecontents*'],
];

export const hidesContent = ({ opening }: Environment): boolean =>
  /\\(?:comment|verbatim|VerbatimEnvironment)(?![A-Za-z@])|\\setbox\s*0\s*=?\s*\\vbox\s*\\bgroup/.test(
    opening,
  );

interface Declared {
  theorems: ReadonlyMap<string, Theorem>;
  environments: ReadonlyMap<string, Environment>;
}

/**
 * The code to put for an environment that wraps a statement, a proof or a display, or that prints
 * "Proof" by itself. Undefined for any other.
 */
export function unwrapped(
  environment: Environment,
  declared: Declared,
  outer: readonly string[] = [],
): Environment | undefined {
  const { name, parameters } = environment;
  if (name === 'proof' || display.test(name) || outer.includes(name)) return undefined;
  const matters = (other: string): boolean => {
    if (other === name) return false;
    if (display.test(other) || other === 'proof' || declared.theorems.has(other)) return true;
    const defined = declared.environments.get(other);
    return !!defined && !!unwrapped(defined, declared, [...outer, name]);
  };
  // Within definitions, \equation and \endequation do for \begin{equation} and \end{equation}.
  const spelt = (code: string): string =>
    code.replace(
      /\\(?:csname\s*(end)?([\w*]+)\s*\\endcsname|(end)?([A-Za-z@]+))/g,
      (match, ...parts) => {
        const other = parts[1] ?? parts[3];
        return matters(other) ? `\\${parts[0] ?? parts[2] ?? 'begin'}{${other}}` : match;
      },
    );
  const [opening, closing] = [spelt(environment.opening), spelt(environment.closing)];
  const opened = [...opening.matchAll(/\\begin\s*\{([^{}]*)\}/g)].map((match) => match[1]!);
  const opensFormula = /(?<!\\)\\\[/.test(opening)
    ? !opening.includes('\\]')
    : /^\s*\$/.test(closing);
  if (
    opensFormula ||
    opened.some(
      (other) => matters(other) || (other !== name && usualKind(other)) || /^#\d$/.test(other),
    )
  )
    return { name, parameters, opening, closing };
  if (!saysProof(opening + JSON.stringify(parameters)) && !isProof(name)) return undefined;
  return { name, parameters, opening: `\\begin{proof}[{${opening}}]`, closing: '\\end{proof}' };
}

/** An environment that prints a heading such as "Lemma" by itself is a statement too. */
export function handmadeTheorem({ name, parameters, opening }: Environment): Theorem | undefined {
  const headings: string[] =
    opening.replace(/\{[a-z*]+\}/g, '').match(/(?<![\\\w])[A-Z][a-z]+/g) ?? [];
  if (saysProof(opening) || isProof(name)) return undefined;
  const kind = kindNamedIn(headings.join(' ')) ?? usualKind(name);
  if (!kind) return undefined;
  return { kind, arguments: parameters.filter((parameter) => parameter === 'mandatory').length };
}
