import { Command } from 'commander';
import { addCacheCommand } from './cache-command.ts';
import { addCompareCommand } from './compare-command.ts';
import { addEmbedCommand } from './embed-command.ts';
import { addEngineCommands } from './engine-commands.ts';
import { addFetchCommand } from './fetch-command.ts';
import { addFormulasCommand } from './formulas-command.ts';
import { addInitCommand } from './init-command.ts';
import { addMcpCommand } from './mcp-command.ts';
import { addParseCommand } from './parse-command.ts';
import { addPremisesCommand } from './premises/premises-command.ts';
import { addProbeCommand } from './probe-command.ts';
import { guardRepeatedFlags } from './repeated-flags.ts';
import { addScoreCommand } from './score-command.ts';
import { addServeCommand } from './serve-command.ts';
import { addStartCommand } from './start-command.ts';
import { addSubmitCommand } from './submit-command.ts';
import { addTokensCommand } from './tokens-command.ts';
import { addTreeCommand } from './tree-command.ts';

/** Each command loads its packages only when it runs, which keeps the start quick. */
const commands: ((program: Command) => void)[] = [
  addStartCommand,
  addSubmitCommand,
  addFetchCommand,
  addInitCommand,
  addProbeCommand,
  addTreeCommand,
  addScoreCommand,
  addPremisesCommand,
  addServeCommand,
  addMcpCommand,
  addEmbedCommand,
  addFormulasCommand,
  addTokensCommand,
  addParseCommand,
  addCompareCommand,
  addCacheCommand,
  addEngineCommands,
];

const examples = `
Examples:
  mathlens parse 'x^2+1'
  mathlens probe --model FacebookAI/roberta-base --formulas notes/ --out results
  mathlens premises --help`;

export function createProgram(): Command {
  const program = new Command('mathlens')
    .description(
      "Find the layers of an encoder that hold formulas' operator trees, and the premises that a conjecture needs.",
    )
    .addHelpText('after', examples)
    .exitOverride();
  for (const add of commands) add(program);
  guardRepeatedFlags(program);
  return program;
}
