// The flags that add a sentence encoder to the ranker.
import type { Arithmetic, EngineOptions } from '@mathlens/compute/engines';
import { InputError } from '@mathlens/core/errors';
import type { ModelSource } from '@mathlens/encoder/model';
import { defaultSentenceEncoder } from '@mathlens/premises/names';
import { Option, type Command } from 'commander';
import { arithmeticOption, withEngineOptions } from '../options/model.ts';

export interface EncoderFlags extends EngineOptions {
  encoder?: string;
  arithmetic?: Arithmetic;
}

export function withEncoderOptions(command: Command): Command {
  const help = 'also rank by a sentence encoder, from the hub or a folder';
  const option = new Option('--encoder [id or folder]', help).preset(defaultSentenceEncoder);
  return withEngineOptions(command.addOption(option).addOption(arithmeticOption()));
}

export async function encoderOf({
  encoder,
  engine,
  arithmetic,
}: EncoderFlags): Promise<ModelSource | undefined> {
  if (engine && encoder === undefined)
    throw new InputError('--engine chooses what runs the sentence encoder. Give --encoder too.');
  if (arithmetic && encoder === undefined)
    throw new InputError("--arithmetic is the sentence encoder's. Give --encoder too.");
  if (encoder === undefined) return undefined;
  const { modelSource } = await import('@mathlens/encoder/model');
  return { ...modelSource(encoder), ...(arithmetic === 'int8' && { arithmetic }) };
}
