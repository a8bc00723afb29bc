// The file of a sentence encoder's vectors for a library's statements.
import { join } from 'node:path';
import { openTensors, writeTensors } from '@mathlens/core/safetensors';
import { checkFormat } from '@mathlens/core/stored';
import type { ModelInfo } from '@mathlens/encoder/model';
import type { Embeddings } from '@mathlens/premises';
import { outputs } from '../../plan/outputs.ts';

export interface StatementVectors {
  embeddings: Embeddings;
  info: ModelInfo;
}

const format = { format: 'mathlens-statement-vectors', version: 1 };

export function writeVectors(out: string, slug: string, found: StatementVectors): Promise<void> {
  const { width, vectors } = found.embeddings;
  return writeTensors(
    join(out, outputs.statementVectors(slug)),
    {
      tensors: { vectors: { dtype: 'F32', shape: [vectors.length / width, width] } },
      metadata: { ...format, version: String(format.version), encoder: JSON.stringify(found.info) },
    },
    (put) => put('vectors', 0, vectors),
  );
}

export async function readVectors(out: string, slug: string): Promise<StatementVectors> {
  const path = join(out, outputs.statementVectors(slug));
  const file = await openTensors(path);
  checkFormat(path, file.metadata, format);
  const info: ModelInfo = JSON.parse(file.metadata.encoder!);
  return { embeddings: { width: info.width, vectors: await file.floats('vectors') }, info };
}
