import type { EngineOptions } from '@mathlens/compute/engines';
import { InputError } from '@mathlens/core/errors';
import type { ProbeChoice } from '@mathlens/experiment';
import type { Tools } from '@mathlens/report/serve';
import { InvalidArgumentError, type Command } from 'commander';
import { libraryTools, withLibraryTools, type LibraryToolFlags } from '../library-tools.ts';
import { wholeNumber, withEngineOptions, withProbeChoice } from '../options/model.ts';
import { printLine, stderrProgress } from '../printing.ts';

interface Options extends ProbeChoice, EngineOptions, LibraryToolFlags {
  probe?: string;
  port: number;
}

const help = `
Only this machine can reach the page. Without --probe and --index it draws operator trees.
Programs get JSON from /api/suggest, /api/statement, /api/parse and /api/status.

Examples:
  mathlens serve --probe results --index my-index
  mathlens serve --index book-index --watch
  curl 127.0.0.1:8357/api/suggest -d '{"text": "Every group of order 7 is abelian.", "top": 3}'`;

function portNumber(text: string): number {
  if (wholeNumber(text) > 65535) throw new InvalidArgumentError('Give a port up to 65535.');
  return Number(text);
}

async function probeOf(options: Options): Promise<Tools['probe']> {
  if (options.probe === undefined) {
    const stray = (['model', 'tokenizer', 'step', 'layer', 'seed'] as const).find(
      (key) => key in options,
    );
    if (stray) throw new InputError(`--${stray} chooses a probe. Name its results with --probe.`);
    if (options.arithmetic)
      throw new InputError('--arithmetic goes with --probe. An index keeps the one that made it.');
    return undefined;
  }
  const { tokenTree } = await import('@mathlens/corpus');
  const { operatorTree } = await import('@mathlens/latex');
  const { nameWithStep } = await import('@mathlens/report/steps');
  const { openTreeReader } = await import('@mathlens/experiment');
  const progress = stderrProgress();
  const { model, step, layer, read } = await openTreeReader(options.probe, {
    ...options,
    progress,
  });
  console.error(`Loading ${model.name}`);
  // A first formula loads the weights, so that the page neither waits for them nor asks the hub.
  await read(tokenTree(operatorTree('x+1')));
  return {
    name: `${nameWithStep({ name: model.name, step })}, layer ${layer}`,
    read: (tree) => read(tokenTree(tree)),
  };
}

async function servePage(options: Options): Promise<void> {
  const { serve } = await import('@mathlens/report/serve');
  const tools = { ...(await libraryTools(options)), probe: await probeOf(options) };
  await printLine((await serve(tools, options.port)).url);
  console.error('Open that address in a browser. Ctrl-C stops the server.');
}

export function addServeCommand(program: Command): void {
  const command = program
    .command('serve')
    .description(
      "Serve a local page and a JSON API, for a formula's trees and a conjecture's premises",
    )
    .option('--probe <path>', 'a folder of results, or one probe of it')
    .option('--port <n>', '0 takes any free port', portNumber, 8357);
  withEngineOptions(withProbeChoice(withLibraryTools(command)))
    .addHelpText('after', help)
    .action(servePage);
}
