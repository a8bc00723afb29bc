import { InputError } from '@mathlens/core/errors';
import { formulaFormats, type FormulaFormat } from '@mathlens/corpus/formats';
import type { Macros, OperatorTree } from '@mathlens/latex';
import { Option, type Command } from 'commander';
import { asOption, fieldsOption, sayingOmissions } from '../options/format.ts';
import { loadMacros, oneFormula, pointAt, type Latex } from '../options/latex-arguments.ts';
import { printLine } from '../printing.ts';

interface Options {
  file?: string;
  as?: FormulaFormat;
  fields?: string[];
  format: 'tree' | 'json' | 'conllu' | 'mathml' | 'svg';
  macros?: string;
}

interface Formula {
  latex: string;
  /** Where it stands, for messages; '' on the command line. */
  place: string;
  macros: Macros | undefined;
}

const help = String.raw`
With --file, a formula that does not parse is reported and the rest go on. The exit status is 1
if no formula parses.

Examples:
  mathlens parse 'm=\frac{r}{v^2}'
  mathlens parse '-x^2+1' --format svg > tree.svg
  mathlens parse --file formulas.txt --macros preamble.tex --format conllu
  mathlens parse --file paper.tex --as tex
  mathlens formulas paper.tex | mathlens parse --file - --format json`;

const nameOf = (path: string): string => (path === '-' ? 'standard input' : path);

/** The macros with those of `line` added, if the line holds definitions and nothing else. */
function withDefinitions(latex: Latex, line: string, macros?: Macros): Macros | undefined {
  if (!/^\\(?:(?:re)?new|provide|Declare|[gex]?def|let)/.test(line)) return undefined;
  try {
    return latex.tokenize(line, { macros }).length === 0
      ? latex.readMacros(line, macros)
      : undefined;
  } catch (error) {
    if (error instanceof latex.LatexError) return undefined;
    throw error;
  }
}

async function* formulasIn(latex: Latex, path: string, macros?: Macros): AsyncGenerator<Formula> {
  const { readLines } = await import('@mathlens/corpus/text');
  let number = 0;
  const lines = readLines(path === '-' ? { name: nameOf(path), bytes: process.stdin } : path, {
    onLongLine: () =>
      console.error(`Skipped: ${nameOf(path)}, line ${number + 1} is far too long.`),
  });
  for await (const text of lines) {
    number++;
    let line = text.trim();
    if (line.startsWith('%')) continue;
    const span = /^(?:\$|\\[([])/.test(line) ? latex.mathSpans(line)[0] : undefined;
    if (span?.start === 0 && span.end === line.length) line = span.latex.trim();
    const defined = withDefinitions(latex, line, macros);
    if (defined) macros = defined;
    else if (line) yield { latex: line, place: `${nameOf(path)}, line ${number}: `, macros };
  }
}

/** The formulas of a file in any format, each with the macros that its document has defined. */
async function* formulasAs(
  latex: Latex,
  path: string,
  { as, fields }: Options,
  shared?: Macros,
): AsyncGenerator<Formula> {
  const { findFormulas } = await import('@mathlens/corpus');
  for await (const found of findFormulas([path], { as, fields, ...sayingOmissions })) {
    const macros = found.macros ? definedIn(latex, path, found.macros, shared) : shared;
    for (const text of found.formulas) yield { latex: text, place: `${nameOf(path)}: `, macros };
  }
}

function definedIn(latex: Latex, path: string, definitions: string, shared?: Macros): Macros {
  try {
    return latex.readMacros(definitions, shared);
  } catch (error) {
    if (!(error instanceof latex.LatexError)) throw error;
    throw new InputError(`${nameOf(path)}, in a macro's definition: ${error.problem}.`);
  }
}

function printed(
  latex: Latex,
  tree: OperatorTree,
  formula: Formula,
  number: number,
  options: Options,
): string {
  switch (options.format) {
    case 'json':
      return JSON.stringify({
        latex: tree.latex,
        tokens: tree.tokens.map(({ text, start, end, kind }, index) => {
          return { text, start, end, kind, head: tree.heads[index] };
        }),
      });
    case 'conllu':
      return latex.toConllu(tree, number).slice(0, -1);
    case 'mathml':
      return latex.toMathml(latex.parse(tree.latex, formula));
    default:
      return options.file === undefined
        ? latex.toText(tree)
        : `${tree.latex}\n${latex.toText(tree)}\n`;
  }
}

function checkArguments(words: string[], { file, as }: Options): void {
  oneFormula('parse', words, '--file, --as, --format and --macros');
  if (as && file === undefined) throw new InputError('--as names the format of --file. Give both.');
  if ((words.length === 0) === (file === undefined)) {
    throw new InputError("parse needs either a formula or --file, as in: mathlens parse 'x^2+1'");
  }
}

async function parseFormulas(words: string[], options: Options): Promise<void> {
  checkArguments(words, options);
  const latex = await import('@mathlens/latex');
  const macros = await loadMacros(latex, options.macros);
  const { file, as, fields, format } = options;
  let formulas: Formula[] | AsyncIterable<Formula>;
  if (file === undefined) formulas = [{ latex: words[0]!, place: '', macros }];
  else
    formulas =
      as || fields ? formulasAs(latex, file, options, macros) : formulasIn(latex, file, macros);
  const drawn: OperatorTree[] = [];
  const unknown = new Map<string, number>();
  let [parsed, failed] = [0, 0];
  for await (const formula of formulas) {
    try {
      const tree = latex.operatorTree(formula.latex, formula);
      parsed++;
      for (const name of tree.unknownCommands) unknown.set(name, (unknown.get(name) ?? 0) + 1);
      if (format === 'svg') drawn.push(tree);
      else await printLine(printed(latex, tree, formula, parsed + failed, options));
    } catch (error) {
      if (!(error instanceof latex.LatexError)) throw error;
      failed++;
      const { message, reason, position } = error;
      if (format === 'json') {
        await printLine(JSON.stringify({ latex: formula.latex, error: message, reason, position }));
      }
      if (file === undefined) throw new InputError(message + pointAt(formula.latex, position));
      if (format !== 'json')
        console.error(formula.place + message + pointAt(formula.latex, position));
    }
  }
  if (drawn.length > 0) await printLine(latex.toSvg(drawn));
  if (unknown.size > 0) {
    const commonest = [...unknown].sort((a, b) => b[1] - a[1]).slice(0, 10);
    const list = commonest.map(([name, count]) => `${name} (${count})`).join(', ');
    const more = unknown.size > 10 ? ` and ${unknown.size - 10} more` : '';
    console.error(`Unknown commands, read as symbols: ${list}${more}. Define them with --macros.`);
  }
  if (parsed === 0)
    throw new InputError(`${nameOf(file!)} has no formula that parses. Write one formula a line.`);
  if (failed > 0) console.error(`${failed} of ${parsed + failed} formulas did not parse.`);
}

export function addParseCommand(program: Command): void {
  program
    .command('parse')
    .description('Draw the operator tree of a formula')
    .usage('[options] [latex]')
    .argument('[latex...]', 'the formula, in single quotes')
    .option('--file <path>', 'read a formula a line; - for standard input')
    .addOption(asOption(formulaFormats, 'a formula a line'))
    .addOption(fieldsOption())
    .addOption(
      new Option('--format <format>', 'what to print')
        .choices(['tree', 'json', 'conllu', 'mathml', 'svg'])
        .default('tree'),
    )
    .option(
      '--macros <path>',
      'a file of definitions such as \\newcommand, or the preset proofwiki',
    )
    // A formula may start with a minus sign.
    .allowUnknownOption()
    .addHelpText('after', help)
    .action(parseFormulas);
}
