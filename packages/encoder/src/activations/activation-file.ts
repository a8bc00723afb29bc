// Opens token vectors that were computed elsewhere. Planning imports this, so it loads no tfjs.
import { statSync } from 'node:fs';
import { extname, parse } from 'node:path';
import { InputError } from '@mathlens/core/errors';
import { sha256OfFile } from '@mathlens/core/files';
import { checkFormat } from '@mathlens/core/stored';
import { z } from 'zod';
import type { Precision, Vectors } from '../encoder.ts';
import type { ModelInfo } from '../model.ts';
import { floatBytes, openSafetensors, vectorsOf } from './arrays.ts';
import type { ArrayFile, ByteRange } from './arrays.ts';

export type RowRange = readonly [start: number, end: number];

/** A file of activations whose header has been read and checked. */
export interface ActivationFile extends Pick<ModelInfo, 'name' | 'blocks' | 'width'> {
  path: string;
  /** Ascending. They need not start at 0 or follow one another. */
  layers: number[];
  /** Of each layer: one for each token of each formula. */
  rows: number;
  /** `float16` if every layer is. The store keeps that, and any other type as `float32`. */
  precision: Precision;
  /** The names in the file that are no layer's. */
  others: string[];
  /** Each formula's tokens, if the metadata lists them. A formula without rows has none. */
  tokens(): string[][] | undefined;
  /** Reads the whole file, for its hash. */
  info(): Promise<ModelInfo>;
  /** The vectors of each range of rows. The ranges ascend, and do not overlap. `float16` comes as bits. */
  read(layer: number, ranges: readonly RowRange[]): AsyncIterable<Vectors>;
}

const exportFormat = { format: 'mathlens-embeddings', version: 1 };

const isLayer = (name: string): boolean => /^layer\.(0|[1-9]\d{0,5})$/.test(name);

export const activationsName = (path: string): string => parse(path).name;

async function openArrays(path: string): Promise<ArrayFile> {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile())
    throw new InputError(`There is no file ${path}. Name a .safetensors or .npz file.`);
  const extension = extname(path).toLowerCase();
  if (extension === '.npz') return (await import('./npz.ts')).openNpz(path, isLayer);
  if (!['.npy', '.pt', '.pth', '.pkl', '.h5'].includes(extension))
    return openSafetensors(path, isLayer);
  throw new InputError(
    `${path} is a ${extension} file. Save the activations as .safetensors or .npz, named layer.0, layer.1 and so on.`,
  );
}

/** The one shape that all the layers must have. */
function sharedShape(path: string, { arrays, others }: ArrayFile): [rows: number, width: number] {
  const [first] = arrays;
  if (!first) {
    const held = others.slice(0, 5).join(', ') + (others.length > 5 ? ' and more' : '');
    throw new InputError(
      `${path} has no layer: it holds ${held || 'nothing'}. Name the arrays layer.0, layer.1 and so on.`,
    );
  }
  const [firstName, [rows, width]] = [first[0], first[1].shape as [number, number]];
  for (const [name, { dtype, shape }] of arrays) {
    const place = `${name} in ${path}`;
    if (shape.length !== 2 || shape[1] === 0)
      throw new InputError(
        `${place} has the shape [${shape.join(', ')}], and must be [tokens, width]. Join the formulas' vectors end to end, without padding.`,
      );
    if (!floatBytes[dtype])
      throw new InputError(
        `${place} has the type ${dtype}. Save it as float16, float32 or float64.`,
      );
    if (shape[0] !== rows)
      throw new InputError(
        `${place} has ${shape[0]} rows, and ${firstName} has ${rows}. Every layer needs one row for each token.`,
      );
    if (shape[1] !== width)
      throw new InputError(
        `${place} has width ${shape[1]}, and ${firstName} has ${width}. Put layers of different widths into separate files.`,
      );
  }
  return [rows, width];
}

function jsonOf<T>(text: string, schema: z.ZodType<T>, message: string): T {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    throw new InputError(message);
  }
}

/** What `mathlens embed` records of its model. Other programs have their own uses for these keys. */
function recordedModel(
  path: string,
  metadata: ArrayFile['metadata'],
  width: number,
): Pick<ModelInfo, 'architecture' | 'width'> | undefined {
  if (metadata.format !== exportFormat.format) return undefined;
  checkFormat(path, metadata, exportFormat);
  if (metadata.model === undefined) return undefined;
  const model = jsonOf(
    metadata.model,
    z.object({ architecture: z.string(), width: z.number() }),
    `The metadata "model" of ${path} is not what mathlens embed writes. Leave it out.`,
  );
  if (model.width === width) return model;
  throw new InputError(
    `The layers of ${path} have width ${width}, and its metadata "model" says ${model.width}. If you changed the vectors, leave that key out.`,
  );
}

/** Opens a safetensors or .npz file with arrays `layer.K`, each [tokens, width]. */
export async function openActivations(path: string): Promise<ActivationFile> {
  const file = await openArrays(path);
  const { metadata, arrays, others } = file;
  const [rows, width] = sharedShape(path, file);
  const { architecture = 'unknown' } = recordedModel(path, metadata, width) ?? {};
  const layers = [...arrays.keys()].map((key) => Number(key.split('.')[1])).sort((a, b) => a - b);
  const described = { name: activationsName(path), blocks: layers.at(-1)!, width, layers };

  function tokens(): string[][] | undefined {
    if (metadata.tokens === undefined) return undefined;
    return jsonOf(
      metadata.tokens,
      z.array(z.array(z.string())),
      `The metadata "tokens" of ${path} must be JSON, with a list of tokens for each formula. Mend it, or leave it out.`,
    );
  }
  async function describe(): Promise<ModelInfo> {
    return {
      ...described,
      origin: 'activations',
      revision: await sha256OfFile(path),
      architecture,
    };
  }
  async function* read(layer: number, ranges: readonly RowRange[]): AsyncIterable<Vectors> {
    const array = arrays.get(`layer.${layer}`);
    if (!array) throw new InputError(`${path} has no layer.${layer}.`);
    const rowBytes = width * floatBytes[array.dtype]!;
    const inBytes = ranges.map(([start, end]): ByteRange => [start * rowBytes, end * rowBytes]);
    for await (const bytes of array.read(inBytes)) yield vectorsOf(bytes, array.dtype);
  }
  const allHalf = [...arrays.values()].every(({ dtype }) => dtype === 'F16');
  const precision = allHalf ? 'float16' : 'float32';
  let info: Promise<ModelInfo> | undefined;
  return {
    ...described,
    path,
    rows,
    precision,
    others,
    tokens,
    info: () => (info ??= describe()),
    read,
  };
}
