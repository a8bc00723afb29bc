// Model weights and checkpoints as safetensors files with a checksum.
import { InputError } from '@mathlens/core/errors';
import { sha256 } from '@mathlens/core/files';
import { openTensors, writeTensors } from '@mathlens/core/safetensors';
import { checkFormat, type StoredFormat } from '@mathlens/core/stored';
import type { Parameters } from '@mathlens/compute/training';

export const pairModelFormat: StoredFormat = { format: 'mathlens-pair-model', version: 1 };

export interface ParameterFile<About> {
  values: Parameters;
  /** Kept as JSON in the metadata. */
  about: About;
}

function digestOf(values: Parameters, about: string): string {
  const parts = Object.keys(values)
    .sort()
    .map((name) => {
      const { buffer, byteOffset, byteLength } = values[name]!;
      return sha256(new Uint8Array(buffer, byteOffset, byteLength));
    });
  return sha256([about, ...parts].join());
}

/** Writes named tensors as safetensors. Without its shape, a tensor is stored flat. */
export function writeParameters(
  path: string,
  { format, version }: StoredFormat,
  { values, shapes = {}, ...file }: ParameterFile<object> & { shapes?: Parameters<number[]> },
): Promise<void> {
  const entries = Object.entries(values);
  const layouts = entries.map(([name, { length }]) => [
    name,
    { dtype: 'F32', shape: shapes[name] ?? [length] },
  ]);
  const about = JSON.stringify(file.about);
  const metadata = { format, version: String(version), about, sha256: digestOf(values, about) };
  return writeTensors(path, { tensors: Object.fromEntries(layouts), metadata }, async (put) => {
    for (const [name, tensor] of entries) await put(name, 0, tensor);
  });
}

export async function readParameters<About>(
  path: string,
  format: StoredFormat,
): Promise<ParameterFile<About>> {
  const { metadata, tensors, floats } = await openTensors(path);
  checkFormat(path, metadata, format);
  const values: Parameters = {};
  for (const name of tensors.keys()) values[name] = await floats(name);
  if (digestOf(values, metadata.about ?? '') !== metadata.sha256)
    throw new InputError(`${path} is damaged. Train the model again.`);
  return { values, about: JSON.parse(metadata.about!) };
}
