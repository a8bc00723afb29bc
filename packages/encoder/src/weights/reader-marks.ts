import { sourceDigest } from '@mathlens/core/source-digest';

/** The code between a checkpoint's revision and its numbers. Hashing those would mean loading them. */
const readers = [
  ...['weights', 'weight-files', 'pytorch', 'pickle', 'random-weights', '../untrained'],
  ...['safetensors', 'random'].map((name) => `../../../core/src/${name}`),
];

/** After an edit to the readers, record their digest here. Add a mark only if numbers change. */
const vetted: { digest: string; marks: string[] } = {
  digest: '9afd0ded95c61ea526f7fbdf38bf5306adb7cbba2c53a440aedcfe50de5eb3ff',
  marks: [],
};

/** What a shard's key holds of the readers. Stores outlive releases, but never serve an unvetted edit. */
export function readerMarks(): string[] {
  const isBuilt = !import.meta.url.endsWith('.ts');
  const digest = isBuilt ? vetted.digest : sourceDigest(import.meta.url, readers);
  return digest === vetted.digest ? vetted.marks : [digest];
}
