// Finds a model's language-model head among the tensors of its checkpoint and of its adapter.
import { InputError } from '@mathlens/core/errors';
import { readJson } from '@mathlens/core/stored';
import type { Tensor } from '@tensorflow/tfjs';
import type { Adapter } from '../adapters/adapter.ts';
import { configFile, type EncoderConfig } from '../architectures/config.ts';
import type { Model, Parameter } from '../architectures/family.ts';
import { familyOf, parametersOf } from '../architectures/lookup.ts';
import type { ModelFiles } from '../hub/model-files.ts';
import { tiedHeads } from './tied-head.ts';
import { fetchWeights, openWeights } from './weight-files.ts';
import { plainName, readWeights, type Weights } from './weights.ts';

export class NoHead extends InputError {
  constructor(model: string, reason: string) {
    super(`${model} has no language-model head: ${reason}.`);
  }
}

export interface StoredHead {
  parameters: Parameter[];
  weights(): Promise<Weights>;
  /** [places, vocabulary], from states of the last layer. */
  logits(model: Model, states: Tensor): Tensor;
}

/** The classes of `transformers` whose layers were trained for a head of another kind. */
const otherTask = /For(\w+Classification|QuestionAnswering|MultipleChoice)$/;

/** `files` are those of the model, or of the adapter's base. */
export async function openHead(
  model: string,
  files: ModelFiles,
  config: EncoderConfig,
  adapter?: Adapter,
): Promise<StoredHead> {
  const { head, prefixes } = familyOf(config);
  if (!head) throw new NoHead(model, `none is known for ${config.architecture} models`);
  const content = (await readJson((await files.find('config.json'))!)) as Record<string, unknown>;
  const stored = await Promise.all((await fetchWeights(files)).map(openWeights));
  const inBase = new Set(
    stored.flatMap(({ tensors }) => [...tensors.keys()].map((name) => plainName(name, prefixes))),
  );
  const firstHeld = (names: string[] = []): string | undefined =>
    names.find((name) => adapter?.changed.has(name)) ?? names.find((name) => inBase.has(name));

  const transform = head.readTransform?.(configFile(content, config.architecture, model), config);
  const lacking = transform?.parameters.find(({ name }) => !firstHeld([name]));
  if (lacking) throw new NoHead(model, `its weights lack ${lacking.name}`);

  const tied = (await tiedHeads(files, config)).length > 0;
  const savedAs = String([content.architectures].flat()[0]);
  if (!firstHeld(head.matrices)) {
    if (otherTask.test(savedAs)) throw new NoHead(model, `it was saved as ${savedAs}`);
    if (!tied) throw new NoHead(model, `its weights lack ${head.matrices[0]}`);
  }

  const table = parametersOf(config, { to: 0 }).find(({ rowPerPiece }) => rowPerPiece)!;
  const { shape, initializer } = table;
  const matrix = firstHeld(head.matrices) ?? head.matrices[0]!;
  const bias = firstHeld(head.biases);
  const parameters: Parameter[] = [
    ...(transform?.parameters ?? []),
    { name: matrix, shape, initializer, rowPerPiece: true },
    ...(bias ? [{ name: bias, shape: shape.slice(0, 1), initializer }] : []),
  ];
  const changes = adapter?.ofHead(parameters);
  return {
    parameters,
    // As in `peft`, an update of the embeddings does not reach a head that is tied to them.
    async weights() {
      const heads = [...head.matrices, ...(tied ? [table.checkpointName ?? table.name] : [])];
      const all = changes ? [...stored, changes.replacements] : stored;
      const weights = await readWeights(all, parameters, { model, prefixes, heads });
      for (const [name, values] of weights) await changes?.merge(name, values);
      return weights;
    },
    logits(given, states) {
      const { ops, weight } = given;
      const input = transform?.apply(given, states) ?? states;
      return ops.linear(input, weight(matrix), bias ? weight(bias) : undefined);
    },
  };
}
