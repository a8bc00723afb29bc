// The flags that add a sentence encoder to the ranker.
import type { EngineOptions } from '@mathlens/compute/engines';
import { InputError } from '@mathlens/core/errors';
import type { ModelSource } from '@mathlens/encoder/model';
import { defaultSentenceEncoder } from '@mathlens/premises/names';
import { Option, type Command } from 'commander';
import { withEngineOptions } from '../model-options.ts';

export interface EncoderFlags extends EngineOptions {
  encoder?: string;
}

export function withEncoderOptions(command: Command): Command {
  const help = 'also rank by a sentence encoder, from the hub or a folder';
  const option = new Option('--encoder [id or folder]', help).preset(defaultSentenceEncoder);
  return withEngineOptions(command.addOption(option));
}

export async function encoderOf({
  encoder,
  engine,
}: EncoderFlags): Promise<ModelSource | undefined> {
  if (engine && encoder === undefined)
    throw new InputError('--engine chooses what runs the sentence encoder. Give --encoder too.');
  if (encoder === undefined) return undefined;
  return (await import('@mathlens/encoder/model')).modelSource(encoder);
}
