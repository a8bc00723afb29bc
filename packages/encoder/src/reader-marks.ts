import { sourceDigest } from '@mathlens/compute/source-digest';

/** The code between a checkpoint's revision and its numbers. Hashing those would mean loading them. */
const readers = [
  ...['weights', 'weight-files', 'pytorch', 'pickle', 'random-weights', 'untrained'],
  ...['safetensors', 'random'].map((name) => `../../compute/src/${name}`),
];

/** After an edit to the readers, record their digest here. Add a mark only if numbers change. */
const vetted: { digest: string; marks: string[] } = {
  digest: '786cef275f14f85ee609d3974ae28af4d237d4eca5a4def1413612bc1fe1db8b',
  marks: [],
};

/** What a shard's key holds of the readers. Stores outlive releases, but never serve an unvetted edit. */
export function readerMarks(): string[] {
  const isBuilt = !import.meta.url.endsWith('.ts');
  const digest = isBuilt ? vetted.digest : sourceDigest(import.meta.url, readers);
  return digest === vetted.digest ? vetted.marks : [digest];
}
