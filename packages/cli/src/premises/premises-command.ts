import type { Command } from 'commander';
import { addEvaluateCommand } from './evaluate-command.ts';
import { addExtractCommand } from './extract-command.ts';
import { addScorePairCommand } from './score-command.ts';
import { addSuggestCommand } from './suggest-command.ts';
import { addTrainCommand } from './train-command.ts';
import { addUpdateCommand } from './update-command.ts';

const help = `
Example:
  mathlens premises train --library sample-library --out sample-index
  mathlens premises suggest --index sample-index 'A group with $|G| = 7$ is abelian.'`;

export function addPremisesCommand(program: Command): void {
  const premises = program
    .command('premises')
    .description('Find the known statements that a conjecture will need')
    .addHelpText('after', help);
  addExtractCommand(premises);
  addTrainCommand(premises);
  addUpdateCommand(premises);
  addSuggestCommand(premises);
  addScorePairCommand(premises);
  addEvaluateCommand(premises);
}
