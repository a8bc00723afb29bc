// From a model to its family in the table, and to what that family says of it.
import { InputError } from '@mathlens/core/errors';
import { readJson } from '@mathlens/core/stored';
import { z } from 'zod';
import { configFile, type EncoderConfig } from './config.ts';
import * as families from './families.ts';
import type { Family, Parameter } from './family.ts';

const modelTypes = (): string[] => Object.keys(families).sort();

export function familyOf({ architecture }: Pick<EncoderConfig, 'architecture'>): Family {
  if (!modelTypes().includes(architecture))
    throw new InputError(`There is no model family "${architecture}".`);
  return (families as Record<string, Family>)[architecture]!;
}

/** Old files have no `model_type`, and name only a class, such as `XLMRobertaForMaskedLM`. */
function modelTypeOfClass(architectures: unknown): string {
  const [modelClass] = [architectures].flat();
  const stem = String(modelClass ?? '')
    .replace(/(Model|For[A-Z]|LMHead).*/, '')
    .toLowerCase();
  return modelTypes().find((type) => type.replace(/[-_]/g, '') === stem) ?? stem;
}

export async function readConfig(path: string, modelName: string): Promise<EncoderConfig> {
  const content = ((await readJson(path)) ?? {}) as Record<string, unknown>;
  const architecture = String(content.model_type ?? modelTypeOfClass(content.architectures));
  if (!modelTypes().includes(architecture)) {
    const fault = architecture
      ? `is a ${architecture} model`
      : 'has no model_type in its config.json';
    throw new InputError(
      `${modelName} ${fault}. Only these can be run: ${modelTypes().join(', ')}.`,
    );
  }
  const file = configFile(content, architecture, modelName);
  const quantised = ['quantization_config', 'quantization'].find((key) => content[key]);
  if (quantised) {
    throw file.refusal(
      `its config.json has a ${quantised}, and quantised weights are not read. Name the model that it was made from`,
    );
  }
  // Any family in `transformers` follows these.
  file.read({
    per_layer_config: z.strictObject({}).nullish(),
    tie_last_hidden_states: z.literal(true).nullish(),
  });
  return familyOf({ architecture }).readConfig(file);
}

/**
 * The parameters that a forward pass reads, each once, in the order of their first use. `from` and
 * `to` are layers, as in `forward`: without them it is the whole pass.
 */
export function parametersOf(
  config: EncoderConfig,
  { from, to = config.blocks }: { from?: number; to?: number } = {},
): Parameter[] {
  const { embed, blocks, finish } = familyOf(config).parameters(config);
  const byLayer = [embed, ...blocks];
  byLayer.push([...byLayer.pop()!, ...finish]);
  const used = byLayer.slice(from === undefined ? 0 : from + 1, to + 1).flat();
  return [...new Map(used.map((parameter) => [parameter.name, parameter])).values()];
}

/** The shape of each of `Checkpoint.weights()`. */
export function weightShapes(config: EncoderConfig): Map<string, number[]> {
  return new Map(parametersOf(config).map(({ name, shape }) => [name, shape]));
}
