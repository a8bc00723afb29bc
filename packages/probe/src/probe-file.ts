import { openTensors, writeTensors } from '@mathlens/core/safetensors';
import { checkFormat, type StoredFormat } from '@mathlens/core/stored';
import type { Probe } from './predict.ts';

const probeFormat: StoredFormat = { format: 'mathlens-probe', version: 1 };

/** Writes a safetensors file with the tensor `projection`. `about` is added to its metadata. */
export function writeProbe(
  path: string,
  probe: Probe,
  about: Record<string, string> = {},
): Promise<void> {
  const metadata = { ...about, format: probeFormat.format, version: String(probeFormat.version) };
  const tensors = { projection: { dtype: 'F32' as const, shape: [probe.width, probe.rank] } };
  return writeTensors(path, { tensors, metadata }, (put) => put('projection', 0, probe.weights));
}

export async function readProbe(path: string): Promise<Probe> {
  const { metadata, tensors, floats } = await openTensors(path);
  checkFormat(path, metadata, probeFormat);
  const weights = await floats('projection');
  const [width, rank] = tensors.get('projection')!.shape as [number, number];
  return { width, rank, weights };
}
