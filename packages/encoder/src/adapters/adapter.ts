// Matches the tensors of a LoRA adapter to the parameters of its base, and merges them.
import { InputError } from '@mathlens/core/errors';
import type { EncoderConfig } from '../architectures/config.ts';
import type { Parameter } from '../architectures/family.ts';
import { familyOf, parametersOf } from '../architectures/lookup.ts';
import type { ModelFiles } from '../hub/model-files.ts';
import { openWeights, type StoredTensors } from '../weights/weight-files.ts';
import { plainName } from '../weights/weights.ts';
import type { AdapterConfig } from './adapter-config.ts';
import { mergeUpdate } from './lora.ts';

/** What an adapter does to some parameters of its base. */
export interface Changes {
  /** The parameters that it holds whole, as for `modules_to_save`. They replace the base's. */
  replacements: StoredTensors;
  /** Adds its update, if it has one, to the values of a parameter. */
  merge(name: string, values: Float32Array): Promise<void>;
}

/** Its `Changes` are those to the layers. */
export interface Adapter extends Changes {
  /** The name of its file of tensors. */
  file: string;
  /** The base's, with the adapter's vocabulary if that was resized for added tokens. */
  config: EncoderConfig;
  /** Whether it updates the table with a row for each piece, which must then be read whole. */
  updatesPieces: boolean;
  /** The names in a checkpoint of all that it changes, a head's included. */
  changed: ReadonlySet<string>;
  ofHead(parameters: readonly Parameter[]): Changes;
}

type Role = 'a' | 'b' | 'magnitudes' | 'bias' | 'whole';

/** What follows a module's path in a tensor's name, the tensor's role, and the parameter's ending. */
const endings: [RegExp, Role, string][] = [
  [/\.lora_(A\.weight|embedding_A)$/, 'a', 'weight'],
  [/\.lora_(B\.weight|embedding_B)$/, 'b', 'weight'],
  [/\.lora_magnitude_vector(\.weight)?$/, 'magnitudes', 'weight'],
  [/\.lora_B\.bias$/, 'bias', 'bias'],
  [/(\.base_layer)?\.weight$/, 'whole', 'weight'],
  [/(\.base_layer)?\.bias$/, 'whole', 'bias'],
];

/** The modules that `transformers` puts after the last layer. No vector of ours depends on them. */
const head =
  /^(lm_head|embed_out|cls|(pre_|sop_)?classifier|score|qa_outputs|pooler|predictions|head|multiple_choice_head|vocab_(transform|layer_norm|projector))\.|^decoder\.(weight|bias)$/;

/** What an adapter holds for one parameter: the name of its tensor in each role. */
interface Target extends Partial<Record<Role, string>> {
  parameter: Parameter;
  module: string;
}

/** One of an adapter's tensors, with the name in a checkpoint of the parameter that it changes. */
interface Entry {
  tensor: string;
  module: string;
  role?: Role;
  changed: string;
}

function entryOf(tensor: string, prefixes: readonly string[]): Entry {
  const path = tensor.replace(/^base_model\.model\./, '');
  const [ending = '', role, kind] = endings.find(([pattern]) => pattern.test(path)) ?? [];
  const module = path.replace(ending, '');
  return { tensor, module, role, changed: plainName(role ? `${module}.${kind}` : path, prefixes) };
}

/** By the parameters' names. */
function targetsOf(entries: Entry[], parameters: readonly Parameter[]): Map<string, Target> {
  const byName = new Map(parameters.map((one) => [one.checkpointName ?? one.name, one]));
  const targets = new Map<string, Target>();
  for (const { tensor, module, role, changed } of entries) {
    const parameter = byName.get(changed);
    if (!parameter || !role) continue;
    const known = targets.get(parameter.name);
    targets.set(parameter.name, { ...known, parameter, module, [role]: tensor });
  }
  return targets;
}

/** The shape of each tensor that a parameter's update needs. */
function shapesFor(
  { parameter, a, b, magnitudes, bias }: Target,
  { rank, dora, inputsFirst }: { rank: number; dora: boolean; inputsFirst: boolean },
): Partial<Record<Role, number[]>> {
  if (bias) return { bias: parameter.shape };
  if (!a && !b && !magnitudes) return {};
  const [outputs = 0, inputs = 0] = inputsFirst ? parameter.shape.toReversed() : parameter.shape;
  const product = { a: [rank, inputs], b: [outputs, rank] };
  return dora || magnitudes ? { ...product, magnitudes: [outputs] } : product;
}

async function findTensors(files: ModelFiles): Promise<{ file: string; path: string }> {
  const forms = ['adapter_model.safetensors', 'adapter_model.bin'];
  for (const file of forms) {
    const path = await files.find(file);
    if (path) return { file, path };
  }
  throw files.lacks(`${forms.join(' or ')} beside its adapter_config.json.`);
}

/** `inputsFirst` says how the targets' linear maps are stored. */
function changesOf(
  targets: Map<string, Target>,
  { name, tensors, floats, dora, settingsOf }: { name: string } & StoredTensors & AdapterConfig,
  inputsFirst = false,
): Changes {
  // `peft` goes by the class of a module, and overrules a `fan_in_fan_out` that says otherwise.
  const isInputsFirst = ({ a }: Target): boolean => a?.endsWith('embedding_A') || inputsFirst;

  for (const target of targets.values()) {
    const { rank } = settingsOf(target.module);
    const shapes = shapesFor(target, { rank, dora, inputsFirst: isInputsFirst(target) });
    for (const [role, shape] of Object.entries(shapes)) {
      const tensor = target[role as Role];
      if (!tensor) {
        throw new InputError(
          `${name} holds only a part of its update for ${target.module}. Save it again.`,
        );
      }
      const found = tensors.get(tensor)!.shape;
      if (found.join() === shape.join()) continue;
      throw new InputError(
        `${name} holds ${tensor} as [${found.join(', ')}], but its base and a rank of ${rank} call for [${shape.join(', ')}]. Name the model that it was trained on in the base setting (--base).`,
      );
    }
  }

  const replaced = [...targets.values()].flatMap(({ parameter, whole }) =>
    whole ? [[parameter.checkpointName ?? parameter.name, whole] as const] : [],
  );
  return {
    replacements: {
      tensors: new Map(replaced.map(([name, tensor]) => [name, tensors.get(tensor)!])),
      floats: (name) => floats(new Map(replaced).get(name)!),
    },
    async merge(name, values) {
      const target = targets.get(name);
      if (!target) return;
      const { rank, scale } = settingsOf(target.module);
      if (target.bias) (await floats(target.bias)).forEach((x, at) => (values[at]! += scale * x));
      if (!target.a) return;
      const [a, b] = [await floats(target.a), await floats(target.b!)];
      const magnitudes = target.magnitudes ? await floats(target.magnitudes) : undefined;
      mergeUpdate(values, { a, b, rank, scale, magnitudes }, isInputsFirst(target));
    },
  };
}

export async function openAdapter(
  files: ModelFiles,
  settings: AdapterConfig,
  base: EncoderConfig,
): Promise<Adapter> {
  const { name } = files;
  const { file, path } = await findTensors(files);
  const { tensors, floats } = await openWeights(path);
  const { prefixes, inputsFirst } = familyOf(base);
  const entries = [...tensors.keys()].map((tensor) => entryOf(tensor, prefixes));
  const known = new Set(parametersOf(base).map((one) => one.checkpointName ?? one.name));
  const stray = entries.find(
    ({ role, changed }) => !(role && known.has(changed)) && !head.test(changed),
  );
  if (stray) {
    throw new InputError(
      `${name} holds ${stray.tensor}, which fits no parameter of its base, a ${base.architecture} model of ${base.blocks} blocks. Name the model that it was trained on in the base setting (--base).`,
    );
  }
  const pieces = [...targetsOf(entries, parametersOf(base)).values()].find(
    ({ parameter, whole }) => parameter.rowPerPiece && whole,
  );
  const config = pieces ? { ...base, vocabulary: tensors.get(pieces.whole!)!.shape[0]! } : base;
  const targets = targetsOf(entries, parametersOf(config));
  if (targets.size === 0) {
    throw new InputError(
      `${name} changes no layer of its base, at most a task's head. Name the base itself.`,
    );
  }
  const held = { name, tensors, floats, ...settings };
  return {
    file,
    config,
    ...changesOf(targets, held, inputsFirst),
    updatesPieces: [...targets.values()].some(({ parameter, a }) => parameter.rowPerPiece && a),
    changed: new Set(entries.map(({ changed }) => changed)),
    ofHead: (parameters) => changesOf(targetsOf(entries, parameters), held),
  };
}
