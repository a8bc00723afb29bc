import { join } from 'node:path';
import { readStored, writeStored } from '@mathlens/compute/stored';
import type { Sample, TokenTree } from '@mathlens/corpus';
import type { EmbeddingManifest } from '@mathlens/encoder';
import type { ProbeRun } from '@mathlens/probe';
import { outputs, type TaskContext } from '../task.ts';

export interface StageFile<T> {
  read(): Promise<T>;
  write(content: T): Promise<void>;
}

export interface StageFiles {
  sample: StageFile<Sample>;
  /** Train, dev and test, in this order, as one list. */
  tokens: StageFile<{ formulas: string[][] }>;
  trees: StageFile<Record<keyof Sample['splits'], TokenTree[]>>;
  embeddings(slug: string): StageFile<EmbeddingManifest>;
  runs(slug: string, layer: number): StageFile<{ layer: number; runs: ProbeRun[] }>;
}

/** Names the files through which stages hand their work on. */
export function filesIn(
  out: string,
  layout?: { indent: number },
): <T extends object>(path: string, kind: string) => StageFile<T> {
  return (path, kind) => {
    const format = { format: `mathlens-${kind}`, version: 1 };
    return {
      read: () => readStored(join(out, path), format),
      write: (content) => writeStored(join(out, path), format, content, layout),
    };
  };
}

export function stageFiles({ out }: TaskContext): StageFiles {
  const file = filesIn(out);
  return {
    sample: file(outputs.sample, 'sample'),
    tokens: file(outputs.tokens, 'tokens'),
    trees: file(outputs.trees, 'trees'),
    embeddings: (slug) => file(outputs.embeddings(slug), 'embedding-manifest'),
    runs: (slug, layer) => file(outputs.runs(slug, layer), 'probe-runs'),
  };
}
