// The names of the data sets, and where their downloads go.
import { join } from 'node:path';
import { cacheRoot } from '@mathlens/core/files';

/** The data sets that are corpora of formulas. */
export const datasetNames = ['math-se', 'arqmath', 'arqmath-topics', 'sample'] as const;
export type DatasetName = (typeof datasetNames)[number];

export const allNames: readonly string[] = [
  ...datasetNames,
  'ps-proofwiki',
  'proofwiki-topics',
  'sample-library',
  'stacks',
];

export const downloadFolder = (name: string): string => join(cacheRoot(), 'datasets', name);
export const downloadFolders = (): string[] => allNames.map(downloadFolder);
