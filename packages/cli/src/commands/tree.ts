import type { EngineOptions } from '@mathlens/compute/engines';
import { InputError } from '@mathlens/core/errors';
import type { OperatorTree } from '@mathlens/latex';
import type { ProbeChoice } from '@mathlens/experiment';
import { Option, type Command } from 'commander';
import { loadMacros, oneFormula, pointAt } from '../options/latex-arguments.ts';
import { withEngineOptions, withProbeChoice } from '../options/model.ts';
import { printLine, stderrProgress } from '../printing.ts';

interface Options extends ProbeChoice, EngineOptions {
  probe: string;
  format: 'tree' | 'json';
  macros?: string;
}

const help = String.raw`
Example:
  mathlens tree --probe results 'U_1 \cup U_2 = \mathbb{R}'`;

function sideBySide(left: string[], right: string[]): string {
  const width = Math.max(...left.map((line) => line.length)) + 6;
  return left.map((line, at) => line.padEnd(width) + right[at]!).join('\n');
}

async function drawTree(words: string[], options: Options): Promise<void> {
  oneFormula('tree', words, '--probe, --model, --step, --layer, --seed, --format and --macros');
  const latex = await import('@mathlens/latex');
  const macros = await loadMacros(latex, options.macros);
  let gold: OperatorTree;
  try {
    gold = latex.operatorTree(words[0]!, { macros });
  } catch (error) {
    if (!(error instanceof latex.LatexError)) throw error;
    throw new InputError(error.message + pointAt(words[0]!, error.position));
  }
  const { tokenTree } = await import('@mathlens/corpus');
  const { nameWithStep } = await import('@mathlens/report/steps');
  const { openTreeReader } = await import('@mathlens/experiment');
  const { model, step, layer, root, read } = await openTreeReader(options.probe, {
    ...options,
    progress: stderrProgress(),
  });
  const { heads, right, distances } = await read(tokenTree(gold));
  if (options.format === 'json') {
    const tokens = gold.tokens.map(({ text }, at) => ({
      text,
      head: gold.heads[at],
      predicted: heads[at],
    }));
    return printLine(
      JSON.stringify({
        latex: gold.latex,
        model: model.name,
        step,
        layer,
        root,
        tokens,
        distances,
      }),
    );
  }
  const tokens = gold.tokens.map((token, at) => ({
    ...token,
    text: token.text + (right[at] ? '' : ' ✗'),
  }));
  const lines = (title: string, tree: OperatorTree): string[] => [
    title,
    ...latex.toText(tree).split('\n'),
  ];
  const wrong = right.filter((isRight) => !isRight).length;
  await printLine(
    sideBySide(
      lines('Gold', gold),
      lines(`${nameWithStep({ name: model.name, step })}, layer ${layer}`, {
        ...gold,
        tokens,
        heads,
      }),
    ),
  );
  await printLine(
    `\n${heads.length - 1 - wrong} of ${heads.length - 1} edges are right${wrong ? ', and ✗ marks a wrong edge to a head' : ''}. The root is ${root === 'gold' ? "the gold tree's" : "the depth probe's"}.`,
  );
}

export function addTreeCommand(program: Command): void {
  const command = program
    .command('tree')
    .description('Draw the tree that a trained probe reads out of its model, beside the gold one')
    .usage('--probe <path> [options] <latex>')
    .argument('<latex...>', 'the formula, in single quotes')
    .requiredOption('--probe <path>', 'a folder of results, or one probe of it')
    .addOption(
      new Option('--format <format>', 'what to print').choices(['tree', 'json']).default('tree'),
    )
    .option('--macros <path>', 'macro definitions that the formula uses, or the preset proofwiki');
  withEngineOptions(withProbeChoice(command))
    .allowUnknownOption()
    .addHelpText('after', help)
    .action(drawTree);
}
