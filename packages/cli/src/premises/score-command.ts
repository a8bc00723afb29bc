// `mathlens premises score`: what a trained model says of a pair.
import type { EngineOptions } from '@mathlens/compute/engines';
import { InputError } from '@mathlens/core/errors';
import type { PairQuery } from '@mathlens/premises/finder';
import type { Command } from 'commander';
import { withEngineOptions } from '../options/model.ts';
import { printLine } from '../printing.ts';
import { printJsonLines, sourceOf } from './json-lines.ts';
import { openModel } from './rerank-options.ts';

interface Options extends EngineOptions, Pick<PairQuery, 'conjectureId' | 'premiseId'> {
  model: string;
  index?: string;
  pairs?: string;
  json?: boolean;
}

const help = `
An experiment with star, single-attention or mathsum leaves each model in its results' folder, as
models/MODEL/SETTING.safetensors. Put each text in single quotes, or the shell will take its dollars
for variables.

A line of --pairs has "conjecture" and "premise", or "conjectureId" and "premiseId" in their place,
and perhaps an "id" of your choice. Each gets a line of JSON.

Examples:
  mathlens premises score --model random-1.safetensors 'A group of order $7$ is cyclic.' 'The order of a subgroup divides $|G|$.'
  mathlens premises score --model random-1.safetensors --index sample-index --premise-id lagrange 'A group of order $7$ is cyclic.'
  mathlens premises score --model random-1.safetensors --pairs pairs.jsonl`;

/** The texts fill the sides that no id names. */
function queryOf(texts: string[], { conjectureId, premiseId, pairs }: Options): PairQuery {
  const given = texts.length + [conjectureId, premiseId].filter((id) => id !== undefined).length;
  if (pairs !== undefined && given > 0)
    throw new InputError('score got --pairs, and a text or an id beside it. Give only one.');
  if (pairs === undefined && given !== 2) {
    throw new InputError(
      `score needs a conjecture and a premise, and got ${given} in all. Give each as one text in single quotes, or by --conjecture-id and --premise-id. For many, use --pairs FILE.`,
    );
  }
  if (texts.includes('-'))
    throw new InputError('A text cannot be -. To read standard input, use --pairs -.');
  return {
    ...(conjectureId === undefined ? { conjecture: texts[0] } : { conjectureId }),
    ...(premiseId === undefined ? { premise: texts.at(-1) } : { premiseId }),
  };
}

async function score(texts: string[], options: Options): Promise<void> {
  const query = queryOf(texts, options);
  const { answerPairs, pairScoreText, readIndex, scorePair } =
    await import('@mathlens/premises/finder');
  const index = options.index === undefined ? undefined : await readIndex(options.index);
  const model = await openModel(options.model, options);
  try {
    if (options.pairs !== undefined)
      return await printJsonLines(answerPairs(model, sourceOf(options.pairs), index), 'pairs');
    const result = await scorePair(model, query, index);
    for (const notice of result.notices) console.error(notice);
    await printLine(options.json ? JSON.stringify(result) : pairScoreText(result));
  } finally {
    await model.release();
  }
}

export function addScorePairCommand(premises: Command): void {
  const command = premises
    .command('score')
    .description('Ask a trained STAR whether a conjecture needs a premise')
    .argument('[texts...]', 'the conjecture and then the premise, with LaTeX between dollars')
    .requiredOption('--model <file>', 'the weights that an experiment wrote')
    .option('--index <folder>', 'a folder that "premises train" wrote, to look ids up in')
    .option('--conjecture-id <id>', 'take the conjecture from the index')
    .option('--premise-id <id>', 'take the premise from the index')
    .option('--pairs <file>', 'score each line of a JSON Lines file; - for standard input')
    .option('--json', 'print JSON');
  withEngineOptions(command).addHelpText('after', help).action(score);
}
