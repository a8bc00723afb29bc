import { Command } from 'commander';
import { addCacheCommand } from './commands/cache.ts';
import { addCompareCommand } from './commands/compare.ts';
import { addEmbedCommand } from './commands/embed.ts';
import { addEngineCommands } from './commands/engines.ts';
import { addFetchCommand } from './commands/fetch.ts';
import { addFormulasCommand } from './commands/formulas.ts';
import { addInitCommand } from './commands/init.ts';
import { addMcpCommand } from './commands/mcp.ts';
import { addParseCommand } from './commands/parse.ts';
import { addPremisesCommand } from './premises/premises-command.ts';
import { addProbeCommand } from './commands/probe.ts';
import { guardRepeatedFlags } from './options/repeated-flags.ts';
import { addScoreCommand } from './commands/score.ts';
import { addServeCommand } from './commands/serve.ts';
import { addStartCommand } from './commands/start.ts';
import { addSubmitCommand } from './commands/submit.ts';
import { addTokensCommand } from './commands/tokens.ts';
import { addTreeCommand } from './commands/tree.ts';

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
