import { join } from 'node:path';
import { readStored, writeStored } from '@mathlens/core/stored';
import type { Sample, TestSet, TokenTree } from '@mathlens/corpus';
import type { EmbeddingManifest, Formula } from '@mathlens/encoder';
import type { ListedFormula } from '@mathlens/encoder/activations';
import type { ProbeRun, Tally } from '@mathlens/probe';
import type { LayerFormulas } from '@mathlens/report/results';
import { outputs } from '../plan/outputs.ts';
import { renamedSlug } from '../plan/slugs.ts';
import type { Layers, StageSettings, TaskContext } from '../plan/task.ts';

export interface StageFile<T> {
  read(): Promise<T>;
  write(content: T): Promise<void>;
}

/** What the task `controls` finds: the model's own tally, and each shared control's by its name. */
export interface SharedFinding {
  tally: Tally;
  [control: string]: Tally;
}

/** One layer's predicted trees, as `Explorer` in the results holds them. */
export interface LayerTrees {
  common: number[];
  /** The formulas on which the probe does worst, from the worst on. */
  worst: number[];
  readings: Record<number, string>;
}

export interface StageFiles {
  sample: StageFile<Sample>;
  /** Train, dev and test, in this order, as one list. */
  tokens: StageFile<{ formulas: Formula[] }>;
  /** The test formulas with other variables, and how many of them that changed. */
  renamed: StageFile<{ formulas: Formula[]; changed: number }>;
  trees: StageFile<Record<keyof Sample['splits'], TokenTree[]>>;
  /** Every formula of the corpus that parses, in order. `corpus` names its files, without their folders. */
  listing: StageFile<{ corpus: string; formulas: ListedFormula[] }>;
  testSet(slug: string): StageFile<TestSet>;
  embeddings(slug: string): StageFile<EmbeddingManifest>;
  /** Apart from the manifest, which must stay the same with one more layer, or every probe would rerun. */
  storedLayers(slug: string): StageFile<{ layers: Layers }>;
  runs(
    slug: string,
    layer: number,
  ): StageFile<{
    layer: number;
    runs: ProbeRun[];
    formulas?: LayerFormulas;
    explored?: LayerTrees;
  }>;
  /** `digest` is a hash of the probes that the studies use, so the studies rerun when those change. */
  best(slug: string): StageFile<{ layer: number; seeds: number[]; digest: string }>;
  /** What the task `examine-SLUG_NAME` found. */
  finding<Found extends object = object>(slug: string, name: string): StageFile<Found>;
}

/** Opens versioned JSON files in the output folder. `kind` is part of the format's name. */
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

export function stageFiles({ out }: Pick<TaskContext, 'out'>): StageFiles {
  const [file, compact] = [filesIn(out), filesIn(out, { indent: 0 })];
  return {
    sample: file(outputs.sample, 'sample'),
    tokens: compact(outputs.tokens, 'tokens'),
    renamed: compact(outputs.renamed, 'renamed-tokens'),
    trees: compact(outputs.trees, 'trees'),
    listing: compact(outputs.listing, 'listing'),
    testSet: (slug) => compact(outputs.testSet(slug), 'test-set'),
    embeddings: (slug) => file(outputs.embeddings(slug), 'embedding-manifest'),
    storedLayers: (slug) => compact(outputs.storedLayers(slug), 'stored-layers'),
    runs: (slug, layer) => file(outputs.runs(slug, layer), 'probe-runs'),
    best: (slug) => file(outputs.best(slug), 'best-layer'),
    finding: (slug, name) => compact(outputs.finding(slug, name), 'finding'),
  };
}

/** The folder of an embedding task's outputs. */
export const embeddedSlug = ({ model: { slug }, renamed }: StageSettings['embed']): string =>
  renamed ? renamedSlug(slug) : slug;

export function manifestFile(
  embedded: StageSettings['embed'],
  context: TaskContext,
): StageFile<EmbeddingManifest> {
  return stageFiles(context).embeddings(embeddedSlug(embedded));
}
