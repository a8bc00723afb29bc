// `probe --activations`, which takes the place of `--model` or stands beside it.
import { InputError } from '@mathlens/core/errors';
import type { Command, Option } from 'commander';

/** The flags that say how a model is opened and run. */
const modelFlags = [
  'revision',
  'base',
  'tokenizer',
  'lowercase',
  'markers',
  'input',
  'pooling',
  'arithmetic',
];

const optionOf = (command: Command, flag: string): Option =>
  command.options.find(({ long }) => long === flag)!;

function checkFlags(command: Command): void {
  const options = command.opts();
  if (options.model !== undefined) return;
  if (options.activations === undefined)
    throw new InputError('Name what to probe, with --model or with --activations.');
  const stray = modelFlags.find((name) => options[name] !== undefined);
  if (stray)
    throw new InputError(`--${stray} goes with --model. Activations are computed already.`);
}

export function withActivations(command: Command): Command {
  optionOf(command, '--model').makeOptionMandatory(false);
  return command
    .option(
      '--activations <file>',
      'token vectors of your own, as .safetensors or .npz; may be repeated',
      (file, earlier: string[] = []) => [...earlier, file],
    )
    .hook('preAction', checkFlags);
}
